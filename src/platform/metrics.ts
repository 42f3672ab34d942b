import { collectDefaultMetrics, Counter, Registry } from 'prom-client';

export interface Metrics {
  registry: Registry;
  webhooksAccepted: Counter<'provider'>;
  webhooksDropped: Counter<'provider' | 'reason'>;
  webhooksRejected: Counter<'provider' | 'reason'>;
  triggers: Counter<'provider' | 'outcome'>;
  replayed: Counter<'provider'>;
  sessionUpdates: Counter<'kind' | 'outcome'>;
  turns: Counter<'outcome'>;
  costUsd: Counter<'agent'>;
  tokens: Counter<'agent' | 'kind'>;
  forgeEvents: Counter<'provider' | 'outcome'>;
  subscribersMatched: Counter<'provider'>;
  changes: Counter<'change' | 'source'>;
  writes: Counter<'provider' | 'kind'>;
  writesOverBudget: Counter<'provider' | 'agent'>;
  recovered: Counter<'kind'>;
  sweeps: Counter<'outcome'>;
  sweepCounts: Counter<'count'>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `doorsill_${name}_total`, help, labelNames, registers: [registry] });

  return {
    registry,
    webhooksAccepted: counter('webhooks_accepted', 'Webhooks that Temporal holds, repeats included.', ['provider']),
    webhooksDropped: counter('webhooks_dropped', 'Webhooks answered 200 with no workflow.', ['provider', 'reason']),
    webhooksRejected: counter('webhooks_rejected', 'Webhooks not answered 200.', ['provider', 'reason']),
    triggers: counter('triggers', 'Mentions and labels that were checked.', ['provider', 'outcome']),
    replayed: counter('webhooks_replayed', "Lost webhooks that a sweep took from the provider's log.", ['provider']),
    sessionUpdates: counter('session_updates', 'Status updates for origins.', ['kind', 'outcome']),
    turns: counter('turns', 'Turns that ended.', ['outcome']),
    costUsd: counter('usage_cost_usd', 'The cost that agents have reported.', ['agent']),
    tokens: counter('usage_tokens', 'The tokens that agents have reported.', ['agent', 'kind']),
    forgeEvents: counter('forge_events', 'Webhooks about issues and pull requests, applied.', ['provider', 'outcome']),
    subscribersMatched: counter('forge_subscribers_matched', 'Subscribers that those webhooks concerned.', [
      'provider',
    ]),
    changes: counter('forge_changes', 'Changes that subscribers were told of.', ['change', 'source']),
    writes: counter('forge_writes', 'Writes that agents made.', ['provider', 'kind']),
    writesOverBudget: counter('forge_writes_over_budget', 'Writes that were told to wait.', ['provider', 'agent']),
    recovered: counter('linear_recovered', 'Prompts and stops that a sweep found.', ['kind']),
    sweeps: counter('sweeps', 'Sweeps that ended.', ['outcome']),
    sweepCounts: counter('sweep_work', 'What sweeps did: targets, requests, diffs and so on.', ['count']),
  };
}
