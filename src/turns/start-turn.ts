import type { Client } from '@temporalio/client';
import { messageOf, Unavailable } from '../platform/failures.js';
import { promptly } from '../platform/temporal/deadline.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';
import { providerOf } from '../providers/origin-event.js';
import type { TurnSetting } from './lease-facts.js';
import type { TurnKey } from './turn.js';

/** The workflow lies idle, and costs no worker anything, until the lease is due to run out or `wakeTurn` is called. */
export async function startTurn(
  temporal: Client,
  id: string,
  { agent, topic, issue }: TurnSetting,
  leaseSeconds: number,
): Promise<void> {
  const artifact = issue?.identifier ?? topic.name;
  const labels = { provider: issue && providerOf(issue), artifact, agent, stage: 'leased' } as const;
  const options = laneOptions('prompts', `turn/${id}`, `Turn of @${agent} in ${topic.name}`, labels);
  const key = { turnId: id, topicId: topic.id };
  await promptly(temporal, () =>
    temporal.workflow.start('turn', {
      ...options,
      args: [key, 1],
      startDelay: leaseSeconds * 1000,
    }),
  ).catch((error: unknown) => {
    throw new Unavailable(`No turn can begin until Temporal is back. ${messageOf(error)}`);
  });
}

/** Also revives a turn's workflow that someone terminated. */
export async function wakeTurn(temporal: Client, key: TurnKey): Promise<void> {
  const options = laneOptions('prompts', `turn/${key.turnId}`, 'Turn, revived', { stage: 'leased' });
  await wakeWorkflow(temporal, 'turn', options, key, 1);
}
