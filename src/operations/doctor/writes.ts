import type { Queryable } from '../../platform/postgres/database.js';
import { providerIds, providers } from '../../providers/provider.js';
import { findOverspent, writeLimits, type WritesPerHour } from '../../writes/budget.js';
import { listCountedWrites } from '../../writes/counted-writes.js';
import { examine, type Finding, ok, span, warning } from './finding.js';

export function examineWrites(db: Queryable, perHour: WritesPerHour): Promise<Finding> {
  return examine('Writes', 'Check Postgres.', async () => {
    const totals: string[] = [];
    const held: string[] = [];
    for (const provider of providerIds) {
      const [{ name }, writes] = [providers[provider], await listCountedWrites(db, provider)];
      totals.push(`${writes.length} of ${perHour[provider]} to ${name}`);
      for (const [agentId, agent] of new Map(writes.map((write) => [write.agentId, write.agent]))) {
        const spent = findOverspent(agentId, writes, writeLimits(provider, perHour));
        if (spent) held.push(`@${agent} has had its share of ${name}'s, and must wait ${span(spent.waitMs / 1000)}.`);
      }
    }
    const detail = [`In the last hour, ${totals.join(' and ')}.`, ...held].join(' ');
    return held.length === 0 ? ok(detail) : warning(detail, 'Look for a loop, and stop its topic if there is one.');
  });
}
