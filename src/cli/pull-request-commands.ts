import type { Command } from 'commander';
import { withListFlags } from './list-flags.js';

export function addPullRequestCommands(program: Command): void {
  withListFlags(
    program
      .command('pr')
      .description("see how topics' own pull requests stand")
      .command('list')
      .description('list the open pull requests, each with its state')
      .option('--ready', 'only those that are ready to merge'),
    1000,
  ).action(async (flags) => (await import('./pull-requests.js')).list(flags));
}
