import pTimeout from 'p-timeout';
import type { AccessAlert } from '../platform/alert.js';
import { messageOf } from '../platform/failures.js';
import { checkIn, claim } from '../platform/postgres/claim-checks.js';
import { namedTransaction } from '../platform/postgres/database.js';
import { run, together } from '../platform/postgres/statement.js';
import { raiseAlert } from '../platform/raise-alert.js';
import {
  type Delegation,
  type OriginDelivery,
  type OriginEvent,
  originName,
  type Placement,
  providerOf,
  type Undelegation,
} from '../providers/origin-event.js';
import type { Provider } from '../providers/provider.js';
import { creatorsAskedPermission } from '../routing/answer-from-origin.js';
import { sessionsWantedSince } from '../routing/delegations.js';
import { deliverPrompt, turnAway } from '../routing/deliver-prompt.js';
import { deliverStop, deliverUndelegation } from '../routing/deliver-stop.js';
import { findLinks, selectEpicRole } from '../routing/epics/place-delegation.js';
import { selectNeedsRouting } from '../routing/place.js';
import { mayAnswer } from '../routing/reply.js';
import type { RoutingLookup } from '../routing/rule.js';
import { findTeamKeys } from '../routing/team-names.js';
import { adapterFor, type OriginAdapter, type Screening } from '../status/origin-adapter.js';
import { isKnownOrigin } from '../status/origins.js';
import { kindAsSent } from '../status/stored-update.js';
import { acknowledgement, deliveryError, promptDeclined } from '../status/update.js';
import { markSentAfterAll } from '../status/updates.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';
import { notingHangs, refuseLocallyIfHanging } from './hang-guard.js';
import { timeBudgetMs } from './time-budget.js';

export interface DeliveryActivities {
  /** Returns whether it sent the acknowledgement. Safe to repeat: an adapter's `send` is. */
  acknowledgeSession(originId: string, provider?: Provider): Promise<boolean>;
  /** Whether a comment or label is meant for the app, and whether its session event may yet come. It only reads. */
  screenTrigger(delivery: OriginDelivery): Promise<Screening>;
  /** Safe to repeat: an adapter's `acknowledge` is. */
  acknowledgePrompt(delivery: OriginDelivery): Promise<void>;
  /** Returns the delivery with what its webhook left out. It only reads. */
  readThread(delivery: OriginDelivery): Promise<OriginDelivery>;
  /** Null if the delegation needs no session of ours. Safe to repeat: it asks the tracker first, one caller at a time. */
  openSession(delegation: Delegation): Promise<OriginDelivery | null>;
  /** Null if it goes to nobody. Safe to repeat: a placed origin stays put, and the message is keyed on signed IDs. */
  deliverPrompt(delivery: OriginDelivery, isAcknowledged: boolean): Promise<Placement | null>;
  /** Safe to repeat: after a newer prompt it cancels nothing, and until then there is nothing left to cancel. */
  deliverStop(delivery: OriginDelivery): Promise<WorkflowsToWake>;
  /** Safe to repeat, as a stop is. */
  deliverUndelegation(undelegation: Undelegation): Promise<WorkflowsToWake>;
  /** Safe to repeat: the error is keyed on the prompt. */
  recordUndelivered(delivery: OriginDelivery, reason: string): Promise<void>;
  /** Safe to repeat: an alert replaces itself. */
  raiseAlert(alert: AccessAlert): Promise<void>;
}

/** An outage of a provider's API must not keep a prompt from an agent. */
const lookupBudgetMs = 2500;
/** Less than a transaction may stand idle. */
const openingBudgetMs = 12_000;

export function createDeliveryActivities({
  db,
  temporal,
  forges: { tracker },
  origins,
  epics,
  publicUrl,
  log,
  metrics,
}: Dependencies): DeliveryActivities {
  async function lookUp({ issue, repository }: OriginEvent, needsRouting: boolean): Promise<RoutingLookup | undefined> {
    if (repository) return { facts: { repository: [repository.id] } };
    if (!issue || !needsRouting) return undefined;
    return tracker
      .readRoutingFacts(issue.id, lookupBudgetMs)
      .catch((error: unknown) => ({ failure: messageOf(error) }));
  }

  /** If the provider cannot say who the author is, nothing is granted, and the origin is asked again. */
  async function grantsFor(adapter: OriginAdapter, event: OriginEvent): Promise<(string | null)[]> {
    const { authorId } = event.prompt;
    if (!authorId || !mayAnswer(event)) return [];
    const creators = (await creatorsAskedPermission(db, event)).filter((creatorId) => creatorId !== authorId);
    const allowed = await Promise.all(
      creators.map(async (creatorId) =>
        adapter.mayGrantFor?.(creatorId, authorId, lookupBudgetMs).catch((error: unknown) => {
          log.warn({ sessionId: event.sessionId }, `Could not check who answered a permission. ${messageOf(error)}`);
          return false;
        }),
      ),
    );
    return creators.filter((_creatorId, index) => allowed[index]);
  }

  /**
   * An acknowledgement that was sent blindly may have reopened a finished origin. Its workflow does not learn of that
   * if the call seemed to fail, or the workflow's task has timed out.
   */
  async function closeIfReopened(id: string): Promise<void> {
    await run(db, markSentAfterAll(id, acknowledgement.cause))
      .then(() => wakeWorkflows(db, temporal, { originIds: [id] }))
      .catch((error: unknown) => log.warn({ sessionId: id }, `Could not record a first thought. ${messageOf(error)}`));
  }

  return {
    async acknowledgeSession(id, provider) {
      const adapter = adapterFor(origins, { provider });
      if (adapter.declines) return false;
      // A known origin is acknowledged by its own workflow. If Postgres cannot say, the provider's deadline wins.
      const isKnown = await pTimeout(isKnownOrigin(db, id), { milliseconds: 500 }).catch(() => undefined);
      if (isKnown) return false;
      refuseLocallyIfHanging(adapter);
      const origin = { id, issueId: null, thread: null, topicUrl: publicUrl };
      await notingHangs(adapter, () => adapter.send(origin, acknowledgement, timeBudgetMs())).finally(
        () => void (isKnown === undefined && closeIfReopened(id)),
      );
      metrics.sessionUpdates.inc({ kind: kindAsSent(acknowledgement), outcome: 'sent' });
      return true;
    },

    async screenTrigger(delivery) {
      const event = await claim(db, delivery.event);
      const screening = (await adapterFor(origins, event).screen?.(event)) ?? { isForApp: true, mayBeSession: false };
      const outcome = screening.isForApp ? 'accepted' : screening.lacksAccess ? 'no_write_access' : 'not_for_app';
      metrics.triggers.inc({ provider: providerOf(event), outcome });
      if (screening.lacksAccess)
        log.info({ issue: originName(event), author: event.prompt.author }, 'Ignored someone with no write access');
      return screening;
    },

    async acknowledgePrompt(delivery) {
      const event = await claim(db, delivery.event);
      await adapterFor(origins, event).acknowledge?.(event);
    },

    async readThread(delivery) {
      const event = await claim(db, delivery.event);
      const whole = await adapterFor(origins, event).complete?.(event);
      return whole ? { ...delivery, event: await checkIn(db, whole) } : delivery;
    },

    async openSession(delegation) {
      if (!(await tracker.isApp(delegation.delegateId))) return null;
      const event = await namedTransaction(db, `delegation/${delegation.issue.id}`, async (tx) => {
        const [since] = await sessionsWantedSince(tx, [delegation]);
        return since ? tracker.openSession(delegation, since, openingBudgetMs) : null;
      });
      return event && { sessionId: event.sessionId, event: await checkIn(db, event) };
    },

    async deliverPrompt(delivery, isAcknowledged) {
      const event = await claim(db, delivery.event);
      const about = { sessionId: event.sessionId, issue: originName(event) };
      const adapter = adapterFor(origins, event);
      if (adapter.declines) {
        await turnAway(db, event, promptDeclined(event.prompt.key, adapter.declines.reply));
        log.warn(about, adapter.declines.warning);
        return null;
      }
      const { needsRouting, role } = await together(db, {
        needsRouting: selectNeedsRouting(event),
        role: selectEpicRole(event),
      });
      const [lookup, linked] = await Promise.all([
        lookUp(event, needsRouting),
        role && findLinks(tracker.graphs, role, { settings: epics, timeoutMs: lookupBudgetMs }),
      ]);
      const placement = await deliverPrompt(db, event, {
        account: adapter.account,
        acknowledged: isAcknowledged ? 'sent' : 'due',
        lookup,
        linked,
        grantsFor: await grantsFor(adapter, event),
      });
      if (placement) log.info({ ...about, ...placement }, 'Prompt delivered');
      return placement;
    },

    async deliverStop(delivery) {
      const event = await claim(db, delivery.event);
      const toWake = await deliverStop(db, event, await lookUp(event, await run(db, selectNeedsRouting(event))));
      log.info(
        { sessionId: event.sessionId, issue: originName(event), turnsCancelled: toWake.turns?.length },
        'Stop delivered',
      );
      return toWake;
    },

    async deliverUndelegation(undelegation) {
      const { issue, fromDelegateId, reason = 'un-delegated' } = undelegation;
      if (fromDelegateId && !(await tracker.isApp(fromDelegateId))) return {};
      const toWake = await deliverUndelegation(db, undelegation);
      log.info({ issue: issue.identifier, turnsCancelled: toWake.turns?.length }, `Issue ${reason}`);
      return toWake;
    },

    async recordUndelivered(delivery, reason) {
      const event = await claim(db, delivery.event);
      await turnAway(db, event, deliveryError(event.prompt.key, reason));
      log.error({ sessionId: delivery.sessionId }, `Prompt not delivered. ${reason}`);
    },

    async raiseAlert({ lostTeamIds = [], ...alert }) {
      const keys = (await findTeamKeys(db, lostTeamIds)).join(', ');
      await raiseAlert(db, keys ? { ...alert, message: `${alert.message} That includes ${keys}.` } : alert);
      log.warn({ alert: alert.id, lostTeamIds }, `${alert.message} ${alert.remedy}`);
    },
  };
}
