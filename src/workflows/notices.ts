import { continueAsNew, executeChild, proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { NoticeActivities } from '../activities/notices.js';
import type { NoticeOutcome } from '../operations/notices/send.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { quickActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { gatherNotice } = quickActivities;
const { sendNotice } = proxyActivities<Pick<NoticeActivities, 'sendNotice'>>({
  startToCloseTimeout: '1m',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '2s', maximumInterval: '10m' },
});

/** Gathers each burst of needs into one notice for a destination, and sends one at a time. It ends when nothing is new. */
export async function notices(destinationId: string): Promise<void> {
  const wakeUps = listenForWake();
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof notices>(destinationId);
    wakeUps.takeWakeUp();
    const { noticeId, waitMs } = await gatherNotice(destinationId);
    if (noticeId) {
      const options = startOptions('forge', `notice/${noticeId}`, 'Send a notice', { stage: 'sending' });
      await executeChild(notice, { ...options, args: [noticeId] });
    } else if (waitMs) await sleep(waitMs);
    else if (!wakeUps.takeWakeUp()) return show({ stage: 'done' });
  }
}

/** Tries until the destination takes or refuses the notice, or nobody is needed for it any more. */
export async function notice(noticeId: string): Promise<NoticeOutcome> {
  const outcome = await sendNotice(noticeId);
  show({ stage: 'done' }, `It was ${outcome}.`);
  return outcome;
}
