import type { Client } from '@temporalio/client';
import { messageOf, Unavailable } from '../platform/failures.js';
import type { LeasedTurn, TurnKey } from './turn.js';
import { turn, turnId } from '../workflows/turn.js';
import { wakeSignal } from '../workflows/wake.js';
import { promptly } from '../platform/temporal/deadline.js';
import { startOptions } from '../platform/temporal/start-options.js';

export async function startTurn(
  temporal: Client,
  leased: LeasedTurn,
  leaseSeconds: number,
  reportsToLinear: boolean,
): Promise<void> {
  const { id, agent, topic, issue } = leased;
  const artifact = issue?.identifier ?? topic.name;
  const labels = { provider: issue && 'linear', artifact, agent, stage: 'leased' } as const;
  const options = startOptions('sessions', turnId(id), `Turn of @${agent} in ${topic.name}`, labels);
  const key = { turnId: id, topicId: topic.id };
  await promptly(temporal, () =>
    temporal.workflow.start(turn, {
      ...options,
      args: [key, leaseSeconds * 1000, reportsToLinear],
      requestEagerStart: true,
    }),
  ).catch((error: unknown) => {
    throw new Unavailable(`No turn can begin until Temporal is back. ${messageOf(error)}`);
  });
}

/** Also revives a turn's workflow that someone terminated. */
export async function wakeTurn(temporal: Client, key: TurnKey): Promise<void> {
  const options = startOptions('sessions', turnId(key.turnId), 'Turn, revived', { stage: 'leased' });
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart(turn, { ...options, args: [key, 1], signal: wakeSignal }),
  );
}
