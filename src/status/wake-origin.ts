import type { Client } from '@temporalio/client';
import { startOptions } from '../platform/temporal/start-options.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';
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
  await wakeWorkflow(temporal, originWorkflow.type, options, id);
}
