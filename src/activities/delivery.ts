import pTimeout from 'p-timeout';
import type { Alert } from '../providers/linear/alerts.js';
import { messageOf } from '../platform/failures.js';
import type { RoutingLookup } from '../domain/routing.js';
import {
  type Placement,
  type SessionDelivery,
  type SessionEvent,
  sessionName,
  type Undelegation,
} from '../domain/session/event.js';
import { acknowledgement, deliveryError, sessionsOff } from '../domain/session/updates.js';
import type { Disturbed } from '../turns/turn.js';
import { isForApp } from '../providers/linear/comment-triggers.js';
import { readRoutingFacts } from '../providers/linear/routing-reads.js';
import { sendToSession } from '../providers/linear/start-issue.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { claim } from '../platform/postgres/claim-checks.js';
import { deliverPrompt, turnAway } from '../store/session/deliver.js';
import { needsRouting } from '../store/session/place.js';
import { isKnownSession } from '../store/session/sessions.js';
import { deliverStop, deliverUndelegation } from '../store/session/stops.js';
import type { Dependencies } from './dependencies.js';
import { timeBudgetMs } from './time-budget.js';

export interface DeliveryActivities {
  /** Returns whether it sent the thought. Safe to repeat: the thought's ID derives from the session's. */
  acknowledgeSession(sessionId: string): Promise<boolean>;
  /** Whether a comment or label is meant for the app, and whether its session event may yet come. It only reads. */
  screenTrigger(delivery: SessionDelivery): Promise<{ isForApp: boolean; mayBeSession: boolean }>;
  /** Null if it goes to nobody. Safe to repeat: a placed session stays put, and the message is keyed on signed IDs. */
  deliverPrompt(delivery: SessionDelivery, thoughtSent: boolean): Promise<Placement | null>;
  /** Safe to repeat: after a newer prompt it cancels nothing, and until then there is nothing left to cancel. */
  deliverStop(delivery: SessionDelivery): Promise<Disturbed>;
  /** Safe to repeat, as a stop is. */
  deliverUndelegation(undelegation: Undelegation): Promise<Disturbed>;
  /** Safe to repeat: the error is keyed on the prompt. */
  recordUndelivered(delivery: SessionDelivery, reason: string): Promise<void>;
  /** Safe to repeat: an alert replaces itself. */
  raiseAlert(alert: Alert): Promise<void>;
}

/** An outage of Linear's API must not keep a prompt from an agent. */
const routingBudgetMs = 2500;

export function createDeliveryActivities({ db, forges, behaviour, log, metrics }: Dependencies): DeliveryActivities {
  const takesSessions = behaviour.triggers.includes('sessions');

  async function lookUp({ issue }: SessionEvent): Promise<RoutingLookup | undefined> {
    if (!issue || !(await needsRouting(db, issue.id))) return undefined;
    return forges
      .linear(routingBudgetMs, (api) => readRoutingFacts(api, issue.id))
      .catch((error: unknown) => ({ failure: messageOf(error) }));
  }

  return {
    async acknowledgeSession(sessionId) {
      // A known session's thought belongs to its own workflow. If Postgres cannot say, Linear's deadline wins.
      if (!takesSessions || (await pTimeout(isKnownSession(db, sessionId), { milliseconds: 500 }).catch(() => false)))
        return false;
      await forges.linear(timeBudgetMs(), (api) => sendToSession(api, sessionId, acknowledgement));
      metrics.sessionUpdates.inc({ kind: acknowledgement.kind, outcome: 'sent' });
      return true;
    },

    async screenTrigger(delivery) {
      const event = await claim(db, delivery.event);
      return {
        isForApp: isForApp(event, await forges.linearAppUser()),
        mayBeSession: takesSessions && event.prompt.commentId !== null,
      };
    },

    async deliverPrompt(delivery, thoughtSent) {
      const event = await claim(db, delivery.event);
      const about = { sessionId: event.sessionId, issue: sessionName(event) };
      if (!event.thread && !takesSessions) {
        await turnAway(db, event, sessionsOff(event.prompt.key));
        log.warn(about, 'A session event came, but LINEAR_TRIGGERS leaves out sessions.');
        return null;
      }
      const placement = await deliverPrompt(db, event, {
        thought: thoughtSent ? 'sent' : 'due',
        lookup: await lookUp(event),
      });
      if (placement) log.info({ ...about, ...placement }, 'Prompt delivered');
      return placement;
    },

    async deliverStop(delivery) {
      const event = await claim(db, delivery.event);
      const disturbed = await deliverStop(db, event, await lookUp(event));
      log.info(
        { sessionId: event.sessionId, issue: sessionName(event), turnsCancelled: disturbed.turns?.length },
        'Stop delivered',
      );
      return disturbed;
    },

    async deliverUndelegation(undelegation) {
      const disturbed = await deliverUndelegation(db, undelegation);
      log.info({ issue: undelegation.issue.identifier, turnsCancelled: disturbed.turns?.length }, 'Issue un-delegated');
      return disturbed;
    },

    async recordUndelivered(delivery, reason) {
      const event = await claim(db, delivery.event);
      await turnAway(db, event, deliveryError(event.prompt.key, reason));
      log.error({ sessionId: delivery.sessionId }, `Prompt not delivered. ${reason}`);
    },

    async raiseAlert(alert) {
      await raiseAlert(db, alert);
      log.warn({ alert: alert.id }, `${alert.message} ${alert.remedy}`);
    },
  };
}
