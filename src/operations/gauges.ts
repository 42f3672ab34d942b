import pTimeout from 'p-timeout';
import { Gauge } from 'prom-client';
import { listRoster } from '../accounts/agents.js';
import type { Queryable } from '../platform/postgres/database.js';
import { recentSweeps } from '../subscriptions/sweeps.js';
import { findUntakenWork } from '../turns/inbox.js';
import { countWaits } from '../turns/waits.js';
import { listAlerts } from './alerts.js';

type Sample = [labels: Record<string, string>, value: number];

/** Read at each scrape, so every process shows the same. They are absent while Postgres is down. */
export function databaseGauges(db: Queryable): Gauge[] {
  return [
    gauge('inbox_items', 'Unfinished inbox items.', ['agent', 'state'], async () =>
      (await listRoster(db)).flatMap(({ handle, inbox }) =>
        Object.entries(inbox).map(([state, count]): Sample => [{ agent: handle, state }, count]),
      ),
    ),
    gauge('untaken_work_seconds', 'How long work has waited for an agent that has no turn open.', ['agent'], async () =>
      (await findUntakenWork(db)).map(({ agent, seconds, isBusy }): Sample => [{ agent }, isBusy ? 0 : seconds]),
    ),
    gauge('waits', 'Waits that hold work, and reminders.', ['agent', 'kind'], async () =>
      (await countWaits(db)).map(({ agent, kind, count }): Sample => [{ agent, kind }, count]),
    ),
    gauge('last_sweep_timestamp_seconds', 'When a sweep last ended.', [], async () => {
      const endedAt = (await recentSweeps(db, 10)).find((sweep) => sweep.endedAt)?.endedAt;
      return [[{}, endedAt ? Date.parse(endedAt) / 1000 : 0]];
    }),
    gauge('alerts', 'Alerts that nobody has dismissed.', ['alert'], async () =>
      (await listAlerts(db)).map(({ id }): Sample => [{ alert: id }, 1]),
    ),
  ];
}

function gauge(name: string, help: string, labelNames: string[], read: () => Promise<Sample[]>): Gauge {
  return new Gauge({
    name: `doorsill_${name}`,
    help,
    labelNames,
    registers: [],
    async collect() {
      const samples = await pTimeout(read(), { milliseconds: 2000 }).catch(() => []);
      this.reset();
      // With no labels, a reset leaves a zero.
      if (labelNames.length === 0) this.remove();
      for (const [labels, value] of samples) this.set(labels, value);
    },
  });
}
