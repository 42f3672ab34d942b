import type { Command } from 'commander';

export function addPullRequestCommands(program: Command): void {
  program
    .command('pr')
    .description("see how topics' own pull requests stand")
    .command('list')
    .description('list the open pull requests, each with its state')
    .option('--ready', 'only those that are ready to merge')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./pull-requests.js')).list(flags));
}
