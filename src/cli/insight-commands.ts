import { type Command, Option } from 'commander';
import { figureNames } from '../platform/shared/insights.js';

export function addInsightCommands(program: Command): void {
  program
    .command('insights')
    .description('count work, pull requests, waiting and cost, by agent and by repository')
    .option('--since <time>', 'a date in UTC, or a time in ISO 8601 (default: 30 days before --until)')
    .option('--until <time>', 'the same; it is not included (default: the end of today)')
    .option('--agent <handle>', "only this agent's work")
    .option('--repo <name>', 'only the work in owner/name, or in none')
    .addOption(
      new Option('--topics <figure>', 'list the topics behind a figure, and how it is counted').choices(figureNames),
    )
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./insights.js')).insights(flags));
}
