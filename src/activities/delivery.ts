import pTimeout from 'p-timeout';
import { type Placement, type SessionDelivery, sessionName } from '../domain/session-event.js';
import { acknowledgement } from '../domain/session-updates.js';
import { createActivity } from '../linear/session-writes.js';
import { claim } from '../store/claim-checks.js';
import { isKnownSession } from '../store/linear-sessions.js';
import { deliverPrompt, recordUndelivered } from '../store/placement.js';
import type { Dependencies } from './dependencies.js';
import { timeBudgetMs } from './time-budget.js';

export interface DeliveryActivities {
  /** Returns whether it sent the thought. Safe to repeat: the thought's ID derives from the session's. */
  acknowledgeSession(sessionId: string): Promise<boolean>;
  /** Safe to repeat: a placed session stays put, and the message is keyed on signed IDs. */
  deliverPrompt(delivery: SessionDelivery, thoughtSent: boolean): Promise<Placement>;
  /** Safe to repeat: the error is keyed on the prompt. */
  recordUndelivered(delivery: SessionDelivery, reason: string): Promise<void>;
}

export function createDeliveryActivities({ db, forges, log, metrics }: Dependencies): DeliveryActivities {
  return {
    async acknowledgeSession(sessionId) {
      // A known session's thought belongs to its own workflow. If Postgres cannot say, Linear's deadline wins.
      const known = await pTimeout(isKnownSession(db, sessionId), { milliseconds: 500 }).catch(() => false);
      if (known) return false;
      await forges.linear(timeBudgetMs(), (api) => createActivity(api, sessionId, acknowledgement));
      metrics.sessionUpdates.inc({ kind: acknowledgement.kind, outcome: 'sent' });
      return true;
    },

    async deliverPrompt(delivery, thoughtSent) {
      const event = await claim(db, delivery.event);
      const placement = await deliverPrompt(db, event, thoughtSent);
      log.info({ sessionId: event.sessionId, issue: sessionName(event), ...placement }, 'Prompt delivered');
      return placement;
    },

    async recordUndelivered(delivery, reason) {
      await recordUndelivered(db, await claim(db, delivery.event), reason);
      log.error({ sessionId: delivery.sessionId }, `Prompt not delivered. ${reason}`);
    },
  };
}
