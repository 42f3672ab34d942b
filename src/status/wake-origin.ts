import type { Client } from '@temporalio/client';
import { promptly } from '../platform/temporal/deadline.js';
import { wakeSignalName } from '../platform/temporal/signals.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { providers } from '../providers/provider.js';
import type { OriginLabel } from './origins.js';

/** The workflow that sends an origin its updates. */
export const originWorkflow = { type: 'agentSession', idPrefix: 'session/' } as const;

export function originSummary({ provider, name }: OriginLabel): string {
  return `Status to ${providers[provider].name} for ${name}`;
}

export async function wakeOrigin(temporal: Client, origin: OriginLabel): Promise<void> {
  const { id, provider, name, agent } = origin;
  const labels = { provider, artifact: name, agent, stage: 'sending' } as const;
  const options = startOptions('sessions', originWorkflow.idPrefix + id, originSummary(origin), labels);
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart(originWorkflow.type, { ...options, args: [id], signal: wakeSignalName }),
  );
}
