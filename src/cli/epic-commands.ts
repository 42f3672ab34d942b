import type { Command } from 'commander';
import { withListFlags } from './list-flags.js';

export function addEpicCommands(program: Command): void {
  const epic = program.command('epic').description('see how an epic and its sub-issues stand');
  const commands = (): Promise<typeof import('./epic.js')> => import('./epic.js');
  withListFlags(epic.command('list').description('list the epics, those that have not ended first'), 100).action(
    async (flags) => (await commands()).list(flags),
  );
  epic
    .command('show <issue>')
    .description("print each sub-issue's state, and what it waits for")
    .option('--json', 'print JSON')
    .action(async (issue, flags) => (await commands()).show(issue, flags));
  epic
    .command('skip <issue> <child>')
    .description('go on without a sub-issue that failed, was cancelled or is left to a person')
    .action(async (issue, child) => (await commands()).skip(issue, child));
}
