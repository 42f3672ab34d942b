import { setTimeout } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { requestSweep } from '../operations/schedules.js';
import type { Alert } from '../platform/alert.js';
import { messageOf, NotStoring } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { Remembered } from '../platform/remember.js';
import { checkTemporalStores } from '../platform/temporal/check-storage.js';
import { promptly } from '../platform/temporal/deadline.js';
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

const temporalStoresNothing = (message: string): Alert => ({
  id: 'temporal-storage',
  message: `Webhooks are being refused. ${message}`,
  remedy: "Read Temporal's log, and give its database room. Doorsill then sweeps by itself.",
});

export interface AfterTrouble {
  note: NoteWebhook;
  /** For webhooks that never came this far, as when a balancer has found this process not ready. */
  oweSweep: () => void;
  /** Rejects if a webhook has been refused lately, and Temporal still stores nothing. */
  checkTemporal: () => Promise<void>;
}

/**
 * Acts on signed webhooks that were turned away. A provider may never send those again, so a sweep is asked for once
 * they have stopped and Temporal takes the request. The timer is this process's own, since Temporal is what was away.
 */
export function afterTrouble(db: Queryable, temporal: Client, log: Logger): AfterTrouble {
  const isAlertDue = throttle(60_000);
  const stored = new Remembered<void>(quietMs);
  let [isOwed, isWaiting, isInDoubt] = [false, false, false];

  async function alert(raised: Alert): Promise<void> {
    if (isAlertDue(raised.id)) await raiseAlert(db, raised).catch((error: unknown) => log.warn(messageOf(error)));
  }

  async function checkTemporal(): Promise<void> {
    if (isInDoubt) await stored.get('', () => checkTemporalStores(temporal));
  }

  /** A Temporal that is away is plain to see. One that only stores nothing is not. */
  async function alertIfNotStoring(): Promise<void> {
    const { namespace } = temporal.options;
    await promptly(temporal, () => temporal.workflowService.describeNamespace({ namespace }))
      .then(checkTemporal)
      .catch((error: unknown) =>
        error instanceof NotStoring ? alert(temporalStoresNothing(error.message)) : undefined,
      );
  }

  async function sweepWhenWell(): Promise<void> {
    isWaiting = true;
    while (isOwed) {
      isOwed = false;
      await setTimeout(quietMs, undefined, { ref: false });
      if (!isOwed) await requestSweep(temporal).catch(() => (isOwed = true));
      if (isOwed) await alertIfNotStoring();
    }
    [isWaiting, isInDoubt] = [false, false];
    log.info('Asked for a sweep, for the webhooks that could not be stored');
  }

  function oweSweep(): void {
    isOwed = true;
    if (!isWaiting) void sweepWhenWell();
  }

  return {
    oweSweep,
    checkTemporal,
    note(provider, outcome) {
      if (outcome === 'stale_timestamp') void alert(clockIsOff(providers[provider]));
      if (outcome !== 'not_held') return;
      isInDoubt = true;
      oweSweep();
    },
  };
}
