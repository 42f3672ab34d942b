import type { Command } from 'commander';
import { another } from './another.js';

export function addRouteCommands(program: Command): void {
  const route = program
    .command('route')
    .description('give work a Manager, repositories and a profile by label, project, team or repository');
  const routeCommands = (): Promise<typeof import('./route.js')> => import('./route.js');
  const withSubject = (command: Command): Command =>
    command
      .option('--label <name>', 'its name or UUID')
      .option('--project <name>', 'its name or UUID')
      .option('--team <key>', 'its key or UUID')
      .option('--repository <owner/name>', 'for work that is asked for there, on GitHub');
  withSubject(route.command('add [manager]'))
    .option('--repo <owner/name>', 'a repository for its topics; repeat it for more', another)
    .option('--profile <name>', "one from the runner's doorsill.yaml")
    .description('add a rule, or replace the one for the same label, project, team or repository')
    .action(async (manager, flags) => (await routeCommands()).add(manager, flags));
  withSubject(route.command('remove'))
    .description('remove a rule')
    .action(async (flags) => (await routeCommands()).remove(flags));
  route
    .command('list')
    .description('list the rules, in the order in which they are tried')
    .option('--json', 'print JSON')
    .action(async (flags) => (await routeCommands()).list(flags));
  route
    .command('why <issue>')
    .description('say why an issue went where it did, or where it would go')
    .option('--json', 'print JSON')
    .action(async (issue, flags) => (await routeCommands()).why(issue, flags));
}
