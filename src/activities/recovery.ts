import type { Client } from '@temporalio/client';
import { recordNames } from '../conversations/issues.js';
import { delegationDelivery, type DeliveryStart, promptDelivery, undelegationDelivery } from '../ingress/delivery.js';
import { sweepsPutOff } from '../operations/schedules.js';
import { type MayRetry, messageOf, Refusal, retryAfterMsOf, Unavailable } from '../platform/failures.js';
import type { Checked } from '../platform/postgres/claim-check.js';
import { checkIn, claim } from '../platform/postgres/claim-checks.js';
import { searchAttributes } from '../platform/temporal/search-attributes.js';
import { trackerName, trackerProvider } from '../providers/provider.js';
import {
  graceMs,
  identify,
  inDeliveryOrder,
  type Lost,
  mustWait,
  placesByIssue,
  sessionsInDoubt,
  webhooksMissed,
} from '../routing/lost-work.js';
import { issuesInPlay, markSessionsChecked, recoveryWindow, stillLost } from '../routing/unheard.js';
import { originsAboutToClose } from '../status/origin-state.js';
import { addFailure, addToSweep } from '../subscriptions/sweeps.js';
import { countRecovered, type Recovered } from './count-recovered.js';
import type { Dependencies } from './dependencies.js';

/** What the tracker shows and no webhook has brought. */
export interface LostWork {
  list: Checked<Lost[]>;
  /** Places in the list, by issue. */
  byIssue: number[][];
  /** Set if the next sweep need not look further back than this, once all of the list is delivered. */
  checkedAt: string | null;
}

type Found = Omit<LostWork, 'byIssue'> & MayRetry & { count: number; graceMs: number };

export interface Recoverable {
  deliveryId: string;
  kind: string;
  start: DeliveryStart;
}

export interface RecoveryActivities {
  /** Null if there is no tracker. Safe to repeat: it changes only the sweep's counts, and issues' names that are out of date. */
  findLostWork(sweepId: number): Promise<Found | null>;
  /** Leaves out what has come since, and what must wait for a later sweep. It only reads. */
  confirmLostWork(found: Found): Promise<LostWork>;
  /** Null if it has come meanwhile, perhaps with an earlier one of the list. It only reads. */
  prepareRecovery(list: LostWork['list'], index: number): Promise<Recoverable | null>;
  /** Safe to repeat: it counts once for each `runId`. */
  endRecovery(sweepId: number, runId: string, checkedAt: string | null, recovered: Recovered): Promise<void>;
  /** It only reads. */
  sweepsPutOff(): Promise<number | null>;
  /** Only for a sweep that an earlier release began. The next sweep recovers what this one would have. */
  recoverSessions(sweepId: number): Promise<void>;
}

export function createRecoveryActivities({ db, temporal, forges, log, metrics }: Dependencies): RecoveryActivities {
  async function startFor(lost: Lost): Promise<DeliveryStart> {
    if ('prompt' in lost) return promptDelivery(lost.prompt, await checkIn(db, lost.prompt));
    return 'stop' in lost ? undelegationDelivery(lost.stop) : delegationDelivery(lost.delegation);
  }

  return {
    async findLostWork(sweepId) {
      if (!forges.readers[trackerProvider]) return null;
      const counts = { requests: 0, notModified: 0 };
      try {
        const window = await recoveryWindow(db);
        const found = await forges.tracker.readRecentWork(window.changedSince, await issuesInPlay(db), counts);
        for (const { what, cause } of found.failures) {
          log.warn({ sweepId }, `Could not look for lost ${what}. ${cause}`);
          await addFailure(db, sweepId, `${trackerName}'s recent ${what}`, cause);
        }
        await recordNames(db, found.issues);
        const lost = await stillLost(db, inDeliveryOrder(found, window));
        const checkedAt = found.isWhole ? window.now.toISOString() : null;
        const list = await checkIn(db, lost);
        const { retryAfterMs } = found;
        return { list, count: lost.length, checkedAt, graceMs: graceMs(lost, Date.now()), retryAfterMs };
      } catch (error) {
        if (!(error instanceof Unavailable || error instanceof Refusal)) throw error;
        await addFailure(db, sweepId, `${trackerName}'s recent sessions`, messageOf(error));
        log.warn({ sweepId }, `Could not look for lost ${trackerName} sessions. ${messageOf(error)}`);
        const list = await checkIn<Lost[]>(db, []);
        return { list, count: 0, checkedAt: null, graceMs: 0, retryAfterMs: retryAfterMsOf(error) };
      } finally {
        await addToSweep(db, sweepId, counts);
      }
    },

    async confirmLostWork({ list, checkedAt }) {
      // In this order, a delivery that ends in between is seen by one or the other.
      const underWay = await issuesWithDeliveriesUnderWay(temporal);
      const lost = await stillLost(db, await claim(db, list));
      const closing = await originsAboutToClose(db, sessionsInDoubt(lost, underWay));
      const ready = lost.filter((one) => !mustWait(one, underWay, closing));
      return {
        list: await checkIn(db, ready),
        byIssue: placesByIssue(ready),
        checkedAt: ready.length === lost.length ? checkedAt : null,
      };
    },

    async prepareRecovery(list, index) {
      const [lost] = await stillLost(db, (await claim(db, list)).slice(index, index + 1));
      return lost ? { ...identify(lost), start: await startFor(lost) } : null;
    },

    async endRecovery(sweepId, runId, checkedAt, recovered) {
      if (checkedAt) await markSessionsChecked(db, checkedAt);
      if (await countRecovered({ db, log }, sweepId, runId, recovered, webhooksMissed))
        for (const kind of recovered.kinds) metrics.recovered.inc({ kind });
    },

    sweepsPutOff: () => sweepsPutOff(temporal),

    recoverSessions: async () => undefined,
  };
}

/** By the names that their workflows show. Listing is rate-limited, so this is for no hot path. */
async function issuesWithDeliveriesUnderWay(temporal: Client): Promise<Set<string | undefined>> {
  const names = new Set<string | undefined>();
  const query = `WorkflowType IN ('sessionDelivery', 'commentDelivery', 'issueDelegation') AND ExecutionStatus = 'Running'`;
  for await (const { typedSearchAttributes } of temporal.workflow.list({ query }))
    names.add(typedSearchAttributes.get(searchAttributes.artifact));
  return names;
}
