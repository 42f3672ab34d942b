import { type Command, Option } from 'commander';
import { amount } from './amount.js';

export function addAccountCommands(program: Command): void {
  const agent = program.command('agent').description('manage the agents of a running server');
  const agentCommands = (): Promise<typeof import('./agent.js')> => import('./agent.js');
  agent
    .command('add <handle>')
    .description('register an agent and print its token; the first one is the supervisor')
    .addOption(new Option('--role <role>', 'managers own issues; peers work for one').choices(['manager', 'peer']))
    .option('--parent <handle>', 'whom it reports to (default: the supervisor)')
    .option('--json', 'print JSON')
    .action(async (handle, flags) => (await agentCommands()).add(handle, flags));
  agent
    .command('list')
    .description('show the agent tree, with the work in each inbox')
    .option('--json', 'print JSON')
    .action(async (flags) => (await agentCommands()).list(flags));
  agent
    .command('remove <handle>')
    .description('remove an agent; its work passes to its parent')
    .action(async (handle) => (await agentCommands()).remove(handle));
  agent
    .command('rotate-token <handle>')
    .description("replace an agent's token; the old one stops working at once")
    .option('--json', 'print JSON')
    .action(async (handle, flags) => (await agentCommands()).rotateToken(handle, flags));

  agent
    .command('limit <handle>')
    .description('limit an agent to named repositories and teams, in place of any earlier limits')
    .option('--repo <names...>', 'owner/name or owner/*')
    .option('--team <keys...>', 'Linear team keys')
    .option('--none', 'lift its limits')
    .action(async (handle, flags) => (await agentCommands()).limit(handle, flags));

  agent
    .command('pause <handle>')
    .description("let an agent's open turns finish, and hold its other work")
    .option('--reason <text>', 'shown to those who wait for it')
    .option('--wait', 'return only when it has no turn open')
    .action(async (handle, flags) => (await agentCommands()).pause(handle, flags));
  agent
    .command('resume <handle>')
    .description("end an agent's pause")
    .action(async (handle) => (await agentCommands()).resume(handle));
  agent
    .command('budget <handle>')
    .description("show an agent's budgets, or set them; work waits when one is spent")
    .option('--per-topic <usd>', 'for each topic, or "none"', amount)
    .option('--per-month <usd>', 'for each calendar month in UTC, or "none"', amount)
    .option('--json', 'print JSON')
    .action(async (handle, flags) => (await agentCommands()).budget(handle, flags));

  const user = program.command('user').description('manage the people who write, answer asks and stop topics');
  const userCommands = (): Promise<typeof import('./user.js')> => import('./user.js');
  user
    .command('add <handle>')
    .description('add a user, and print their sign-in link and token')
    .option('--admin', 'let them do all that the admin token can')
    .option('--json', 'print JSON')
    .action(async (handle, flags) => (await userCommands()).add(handle, flags));
  user
    .command('link <handle>')
    .description('print a new one-time link that signs a user in to the web app')
    .action(async (handle) => (await userCommands()).link(handle));
  user
    .command('sign-out <handle>')
    .description('sign a user out of every browser')
    .action(async (handle) => (await userCommands()).signOut(handle));
  user
    .command('list')
    .description('list the users')
    .option('--json', 'print JSON')
    .action(async (flags) => (await userCommands()).list(flags));
  user
    .command('remove <handle>')
    .description('remove a user; their messages stay')
    .action(async (handle) => (await userCommands()).remove(handle));
  user
    .command('rotate-token <handle>')
    .description("replace a user's token; the old one stops working at once")
    .option('--json', 'print JSON')
    .action(async (handle, flags) => (await userCommands()).rotateToken(handle, flags));
}
