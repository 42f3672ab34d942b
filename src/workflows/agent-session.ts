import { ApplicationFailure, continueAsNew, workflowInfo } from '@temporalio/workflow';
import { show } from './show.js';
import { step } from './activities.js';
import { historyLimit, listenForWake } from './wake.js';

export const agentSessionId = (sessionId: string): string => `session/${sessionId}`;

/** Tells a Linear session what is due, one update at a time and in order. It ends when nothing more is to come. */
export async function agentSession(sessionId: string): Promise<void> {
  const alarm = listenForWake();
  let refusal: string | undefined;
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof agentSession>(sessionId);
    alarm.rang();
    const sent = await step((run) => run.sendNextUpdate(sessionId));
    refusal ??= sent.refusal;
    if (sent.nextInMs === null && !alarm.rang()) break;
    if (sent.nextInMs) {
      show({ stage: 'watching' }, 'Linear is up to date. This keeps the session from going stale while there is work.');
      await alarm.wait(sent.nextInMs);
    }
  }

  show({ stage: refusal ? 'failed' : 'done' }, refusal);
  if (refusal) throw ApplicationFailure.nonRetryable(refusal, 'RefusedByLinear');
}
