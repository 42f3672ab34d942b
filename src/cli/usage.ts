import { stringify } from 'csv-stringify/sync';
import type { UsageQuery, UsageRow } from '../client/index.js';
import { totalInDollars } from '../platform/text.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags, printList } from './print.js';

const counts = ['inputTokens', 'outputTokens', 'cachedTokens'] as const;

export async function usage({
  json,
  csv,
  since,
  until,
  ...query
}: OutputFlags & UsageQuery & { csv?: boolean }): Promise<void> {
  const rows = await callServer((client) => client.readUsage({ ...query, since: asTime(since), until: asTime(until) }));
  const group = query.by ?? 'agent';
  if (csv) {
    const columns = [
      { key: 'name', header: group },
      ...(group === 'topic' ? ['topicId'] : []),
      'turns',
      'turnsWithoutCost',
      'costUsd',
      ...counts,
    ];
    // A topic's or a model's name must not run as a formula.
    return void process.stdout.write(forTerminal(stringify(rows, { header: true, columns, escape_formulas: true })));
  }
  printList(rows, { json }, 'No turn ran in that time.', [
    [group.toUpperCase(), 'TURNS', 'COST', 'INPUT', 'OUTPUT', 'CACHED'],
    ...rows.map((row) => [
      row.name ?? 'unknown',
      String(row.turns),
      cost(row),
      ...counts.map((name) => row[name]?.toLocaleString('en') ?? 'unknown'),
    ]),
  ]);
}

/** A date alone is the start of that day in UTC. */
export function asTime(text: string | undefined): string | undefined {
  return text?.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00:00Z');
}

function cost({ costUsd, turnsWithoutCost }: UsageRow): string {
  if (costUsd === null) return 'unknown';
  return totalInDollars(costUsd, turnsWithoutCost > 0);
}
