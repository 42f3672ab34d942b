import { databaseGauges } from '../operations/gauges.js';
import { createMetrics, type Metrics } from '../platform/metrics.js';
import type { Queryable } from '../platform/postgres/database.js';
import { dropReasons, rejections } from '../providers/webhook.js';

/** The counters, and the gauges that read Postgres. */
export function openMetrics(db: Queryable): Metrics {
  const metrics = createMetrics();
  // Counters begin at zero, so that an alert on a rate sees the first one.
  for (const [provider, reasons] of Object.entries(dropReasons)) {
    metrics.webhooksAccepted.inc({ provider }, 0);
    for (const reason of reasons) metrics.webhooksDropped.inc({ provider, reason }, 0);
    for (const reason of Object.keys(rejections)) metrics.webhooksRejected.inc({ provider, reason }, 0);
  }
  for (const kind of ['delegation', 'mention', 'follow-up', 'stop', 'un-delegation', 'cancellation'])
    metrics.recovered.inc({ kind }, 0);
  for (const gauge of databaseGauges(db)) metrics.registry.registerMetric(gauge);
  return metrics;
}
