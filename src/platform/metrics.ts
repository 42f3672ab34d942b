import { collectDefaultMetrics, Counter, Registry } from 'prom-client';
import { dropReasons, rejections } from '../providers/webhook.js';
import { databaseGauges } from '../operations/gauges.js';
import type { Queryable } from './postgres/database.js';

export interface Metrics {
  registry: Registry;
  webhooksAccepted: Counter<'provider'>;
  webhooksDropped: Counter<'provider' | 'reason'>;
  webhooksRejected: Counter<'provider' | 'reason'>;
  sessionUpdates: Counter<'kind' | 'outcome'>;
  turns: Counter<'outcome'>;
  forgeEvents: Counter<'provider' | 'outcome'>;
  subscribersMatched: Counter<'provider'>;
  changes: Counter<'change' | 'source'>;
  writes: Counter<'provider' | 'kind'>;
  recovered: Counter<'kind'>;
  sweeps: Counter<'outcome'>;
  sweepCounts: Counter<'count'>;
}

export function createMetrics(db: Queryable): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `doorsill_${name}_total`, help, labelNames, registers: [registry] });

  const metrics: Metrics = {
    registry,
    webhooksAccepted: counter('webhooks_accepted', 'Webhooks that Temporal holds, repeats included.', ['provider']),
    webhooksDropped: counter('webhooks_dropped', 'Webhooks answered 200 with no workflow.', ['provider', 'reason']),
    webhooksRejected: counter('webhooks_rejected', 'Webhooks not answered 200.', ['provider', 'reason']),
    sessionUpdates: counter('session_updates', 'Activities and links for Linear sessions.', ['kind', 'outcome']),
    turns: counter('turns', 'Turns that ended.', ['outcome']),
    forgeEvents: counter('forge_events', 'Webhooks about issues and pull requests, applied.', ['provider', 'outcome']),
    subscribersMatched: counter('forge_subscribers_matched', 'Subscribers that those webhooks concerned.', [
      'provider',
    ]),
    changes: counter('forge_changes', 'Changes that subscribers were told of.', ['change', 'source']),
    writes: counter('forge_writes', 'Writes that agents made.', ['provider', 'kind']),
    recovered: counter('linear_recovered', 'Linear prompts and stops that a sweep found.', ['kind']),
    sweeps: counter('sweeps', 'Sweeps that ended.', ['outcome']),
    sweepCounts: counter('sweep_work', 'What sweeps did: targets, requests, diffs and so on.', ['count']),
  };
  // From zero, so that an alert on a rate sees the first one.
  for (const [provider, reasons] of Object.entries(dropReasons)) {
    metrics.webhooksAccepted.inc({ provider }, 0);
    for (const reason of reasons) metrics.webhooksDropped.inc({ provider, reason }, 0);
    for (const reason of Object.keys(rejections)) metrics.webhooksRejected.inc({ provider, reason }, 0);
  }

  for (const kind of ['delegation', 'mention', 'follow-up', 'stop', 'un-delegation'])
    metrics.recovered.inc({ kind }, 0);

  for (const gauge of databaseGauges(db)) registry.registerMetric(gauge);
  return metrics;
}
