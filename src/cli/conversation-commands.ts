import type { Command } from 'commander';
import { amount } from './amount.js';
import { another } from './another.js';
import { withListFlags } from './list-flags.js';

export function addConversationCommands(program: Command): void {
  const topic = program
    .command('topic')
    .description("read and steer conversations; writing needs a user's DOORSILL_TOKEN");
  const topicCommands = (): Promise<typeof import('./topic.js')> => import('./topic.js');
  withListFlags(topic.command('list').description('list the latest topics'), 50).action(async (flags) =>
    (await topicCommands()).list(flags),
  );
  withListFlags(
    topic.command('show <topic>').description("print a topic's latest messages; give its name or ID"),
    50,
  ).action(async (name, flags) => (await topicCommands()).show(name, flags));
  topic
    .command('start <agent> <name> <text>')
    .description("start a topic in an agent's channel, or write in the one that has this name")
    .option('--must-be-new', 'fail if the channel has a topic of this name')
    .option('--repo <owner/name>', 'a repository for it; repeat it for more', another)
    .option('--profile <name>', "one from the runner's doorsill.yaml")
    .option('--file <path>', 'a file to attach; repeat it for more', another)
    .action(async (agent, name, text, flags) => (await topicCommands()).start(agent, name, text, flags));
  topic
    .command('post <topic> <text>')
    .description('post a message, which also resumes a topic that is stopped or at its cap')
    .option('--file <path>', 'a file to attach; repeat it for more', another)
    .option('--keep-ask', "leave the agent's question open")
    .action(async (name, text, flags) => (await topicCommands()).post(name, text, flags));
  topic
    .command('resend <topic> <message-id>')
    .description('offer a dropped message again, which also resumes the topic')
    .action(async (name, messageId) => (await topicCommands()).resend(name, messageId));
  topic
    .command('work <topic>')
    .description("show a topic's repositories and profile, or set them from its next turn on")
    .option('--repo <owner/name>', 'repeat it for more, or give "none"', another)
    .option('--profile <name>', "one from the runner's doorsill.yaml")
    .option('--no-profile', 'take its profile away')
    .option('--json', 'print JSON')
    .action(async (name, flags) => (await topicCommands()).work(name, flags));
  withListFlags(
    topic.command('pushes <topic>').description("list a topic's pushes through the git gateway, refused ones too"),
    1000,
  ).action(async (name, flags) => (await topicCommands()).pushes(name, flags));
  topic
    .command('stop <topic>')
    .description('end the work in a topic until a person writes there again')
    .action(async (name) => (await topicCommands()).stop(name));

  topic
    .command('interrupt <topic>')
    .description('end the running turn so that a queued message is heard now; nothing is dropped')
    .action(async (name) => (await topicCommands()).interrupt(name));
  topic
    .command('budget')
    .description("give one topic a budget in place of its agent's")
    .argument('<topic>')
    .argument('<usd>', 'US dollars, or "none" for that of its agent', amount)
    .action(async (name, usd) => (await topicCommands()).budget(name, usd));

  const fileCommands = (): Promise<typeof import('./files.js')> => import('./files.js');
  withListFlags(
    topic.command('files <topic>').description("list a topic's files").option('--save <folder>', 'download them there'),
    1000,
  ).action(async (name, flags) => (await fileCommands()).list(await (await topicCommands()).topicId(name), flags));

  const ask = program.command('ask').description("answer agents' questions; answering needs a user's DOORSILL_TOKEN");
  const askCommands = (): Promise<typeof import('./ask.js')> => import('./ask.js');
  withListFlags(ask.command('list').description('list the asks that wait for a person'), 1000).action(async (flags) =>
    (await askCommands()).list(flags),
  );
  ask
    .command('answer <id> <answers...>')
    .description('answer an ask: an option, or words, for each of its questions')
    .action(async (id, answers) => (await askCommands()).answer(id, answers));
}
