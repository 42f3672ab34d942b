import { ApplicationFailure, continueAsNew, workflowInfo } from '@temporalio/workflow';
import { quickActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { sendNextUpdate } = quickActivities;

/** Tells an origin what is due, one update at a time and in order. It ends when nothing more is to come. */
export async function agentSession(originId: string): Promise<void> {
  const wakeUps = listenForWake();
  let refusal: string | undefined;
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof agentSession>(originId);
    wakeUps.takeWakeUp();
    const sent = await sendNextUpdate(originId);
    refusal ??= sent.refusal;
    if (sent.nextInMs === null && !wakeUps.takeWakeUp()) break;
    if (sent.nextInMs) {
      show({ stage: 'watching' }, 'The origin is up to date. This keeps it from going stale while there is work.');
      await wakeUps.wait(sent.nextInMs);
    }
  }

  show({ stage: refusal ? 'failed' : 'done' }, refusal);
  // For the Temporal UI alone: Health and Retry read the refused rows.
  if (refusal) throw ApplicationFailure.nonRetryable(refusal, 'Refused');
}
