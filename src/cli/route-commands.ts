import type { Command } from 'commander';

export function addRouteCommands(program: Command): void {
  const route = program
    .command('route')
    .description('send Linear issues to Managers by label, then project, then team');
  const routeCommands = (): Promise<typeof import('./route.js')> => import('./route.js');
  const withSubject = (command: Command): Command =>
    command
      .option('--label <name>', 'its name or UUID')
      .option('--project <name>', 'its name or UUID')
      .option('--team <key>', 'its key or UUID');
  withSubject(route.command('add <manager>'))
    .description('add a rule, or replace the one for the same label, project or team')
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
