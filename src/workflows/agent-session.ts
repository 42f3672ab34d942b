import { ApplicationFailure, continueAsNew, workflowInfo } from '@temporalio/workflow';
import { show } from './show.js';
import { step } from './step.js';
import { listenForWake } from './wake.js';

export const agentSessionId = (sessionId: string): string => `session/${sessionId}`;

/** Tells a Linear session what is due, one update at a time and in order. It ends when nothing is. */
export async function agentSession(sessionId: string): Promise<void> {
  const alarm = listenForWake();
  let refusal: string | undefined;
  let more: boolean;
  do {
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof agentSession>(sessionId);
    alarm.rang();
    const sent = await step((run) => run.sendNextUpdate(sessionId));
    refusal ??= sent.refusal;
    more = sent.more;
  } while (more || alarm.rang());

  show({ stage: refusal ? 'failed' : 'done' }, refusal);
  if (refusal) throw ApplicationFailure.nonRetryable(refusal, 'RefusedByLinear');
}
