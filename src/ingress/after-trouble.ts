import { setTimeout } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { requestSweep } from '../operations/schedules.js';
import type { Alert } from '../platform/alert.js';
import { messageOf } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { throttle } from '../platform/throttle.js';
import { providers } from '../providers/provider.js';
import type { NoteWebhook } from './last-seen.js';

const quietMs = 5000;

const clockIsOff = ({ name }: { name: string }): Alert => ({
  id: 'clock',
  message: `A signed webhook of ${name}'s was dropped, since its timestamp is over a minute from this machine's clock.`,
  remedy:
    'Set the clock right, such as with NTP, then run `doorsill reconcile`. If it is right, the webhook was a replay.',
});

/**
 * Acts on signed webhooks that were turned away. A provider may never send those again, so a sweep is asked for once
 * they have stopped and Temporal takes the request. The timer is this process's own, since Temporal is what was away.
 */
export function afterTrouble(db: Queryable, temporal: Client, log: Logger): NoteWebhook {
  const isAlertDue = throttle(60_000);
  let [isOwed, isWaiting] = [false, false];

  async function sweepWhenWell(): Promise<void> {
    isWaiting = true;
    while (isOwed) {
      isOwed = false;
      await setTimeout(quietMs, undefined, { ref: false });
      if (!isOwed) await requestSweep(temporal).catch(() => (isOwed = true));
    }
    isWaiting = false;
    log.info('Asked for a sweep, for the webhooks that could not be stored');
  }

  return (provider, outcome) => {
    if (outcome === 'stale_timestamp' && isAlertDue(provider))
      raiseAlert(db, clockIsOff(providers[provider])).catch((error: unknown) => log.warn(messageOf(error)));
    if (outcome !== 'not_held') return;
    isOwed = true;
    if (!isWaiting) void sweepWhenWell();
  };
}
