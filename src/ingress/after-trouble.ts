import { setTimeout } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { requestSweep } from '../operations/schedules.js';
import type { Alert } from '../platform/alert.js';
import { messageOf, NotStoring } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { raiseAlert } from '../platform/raise-alert.js';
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
  let [isOwed, isWaiting] = [false, false];
  let notStoring: NotStoring | undefined;

  async function alert(raised: Alert): Promise<void> {
    if (isAlertDue(raised.id)) await raiseAlert(db, raised).catch((error: unknown) => log.warn(messageOf(error)));
  }

  /** A Temporal that is away is plain to see. One that only stores nothing is not. */
  async function lookAtStorage(): Promise<void> {
    const { namespace } = temporal.options;
    notStoring = await promptly(temporal, () => temporal.workflowService.describeNamespace({ namespace }))
      .then(() => checkTemporalStores(temporal))
      .then(
        () => undefined,
        (error: unknown) => (error instanceof NotStoring ? error : undefined),
      );
    if (notStoring) await alert(temporalStoresNothing(notStoring.message));
  }

  async function sweepWhenWell(): Promise<void> {
    isWaiting = true;
    while (isOwed) {
      isOwed = false;
      await Promise.all([setTimeout(quietMs, undefined, { ref: false }), lookAtStorage()]);
      if (!isOwed) await requestSweep(temporal).catch(() => (isOwed = true));
    }
    [isWaiting, notStoring] = [false, undefined];
    log.info('Asked for a sweep, for the webhooks that could not be stored');
  }

  function oweSweep(): void {
    isOwed = true;
    if (!isWaiting) void sweepWhenWell();
  }

  return {
    oweSweep,
    checkTemporal: () => (notStoring ? Promise.reject(notStoring) : Promise.resolve()),
    note(provider, outcome) {
      if (outcome === 'stale_timestamp') void alert(clockIsOff(providers[provider]));
      if (outcome === 'not_held') oweSweep();
    },
  };
}
