import type { Command } from 'commander';

export function addConversationCommands(program: Command): void {
  const topic = program
    .command('topic')
    .description("read and steer conversations; writing needs a user's DOORSILL_TOKEN");
  const topicCommands = (): Promise<typeof import('./topic.js')> => import('./topic.js');
  topic
    .command('list')
    .description('list the latest topics')
    .option('--json', 'print JSON')
    .action(async (flags) => (await topicCommands()).list(flags));
  topic
    .command('show <topic>')
    .description("print a topic's latest messages; give its name or ID")
    .option('--json', 'print JSON')
    .action(async (name, flags) => (await topicCommands()).show(name, flags));
  topic
    .command('start <agent> <name> <text>')
    .description("start a topic in an agent's channel")
    .action(async (agent, name, text) => (await topicCommands()).start(agent, name, text));
  topic
    .command('post <topic> <text>')
    .description('post a message, which also resumes a topic that is stopped or at its cap')
    .action(async (name, text) => (await topicCommands()).post(name, text));
  topic
    .command('stop <topic>')
    .description('end the work in a topic until a person writes there again')
    .action(async (name) => (await topicCommands()).stop(name));

  const ask = program.command('ask').description("answer agents' questions; answering needs a user's DOORSILL_TOKEN");
  const askCommands = (): Promise<typeof import('./ask.js')> => import('./ask.js');
  ask
    .command('list')
    .description('list the asks that wait for a person')
    .option('--json', 'print JSON')
    .action(async (flags) => (await askCommands()).list(flags));
  ask
    .command('answer <id> <answers...>')
    .description('answer an ask: an option, or words, for each of its questions')
    .action(async (id, answers) => (await askCommands()).answer(id, answers));
}
