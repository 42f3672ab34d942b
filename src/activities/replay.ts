import { hostDelivery } from '../ingress/start-delivery.js';
import { findRun } from '../operations/runs.js';
import { type MayRetry, messageOf, Refusal, retryAfterMsOf, Unavailable } from '../platform/failures.js';
import type { Checked } from '../platform/postgres/claim-check.js';
import { checkIn, claim } from '../platform/postgres/claim-checks.js';
import { codeProvider, providers } from '../providers/provider.js';
import type { Tally } from '../providers/reader.js';
import type { FailedWebhook } from '../providers/webhook-log.js';
import { webhooksReplayed } from '../routing/lost-work.js';
import { markWebhooksChecked, replayWindow } from '../routing/unheard.js';
import { areWatched } from '../subscriptions/cursors.js';
import { addFailure, addToSweep } from '../subscriptions/sweeps.js';
import { countRecovered, type Recovered } from './count-recovered.js';
import type { Dependencies } from './dependencies.js';
import type { Recoverable } from './recovery.js';

export interface LostWebhooks extends MayRetry {
  list: Checked<FailedWebhook[]>;
  count: number;
  /** Once all of the list is delivered, the next sweep need not look further back than this. */
  checkedAt: string;
}

export interface ReplayBatch extends MayRetry {
  /** Those that are of use, and have not come after all. */
  found: Recoverable[];
  /** How many of the list it covers. */
  count: number;
  /** The code host does not give the next one now. */
  isCutShort: boolean;
}

/** `MayRetry` if the code host did not give the webhook. Null if it is of no use, or has come after all. */
type Prepared = Recoverable | MayRetry | null;

const isUnread = (one: Prepared): one is MayRetry => one !== null && !('start' in one);

/** On a busy machine each step of a workflow takes seconds, so a batch is large. */
const [batchSize, readsAtOnce] = [50, 10];
/** Ten more of the largest still fit in Temporal's 2 MB. */
const batchBytes = 256 * 1024;

export interface ReplayActivities {
  /** Null if there is no code host. Safe to repeat: it changes only the sweep's counts. */
  findLostWebhooks(sweepId: number): Promise<LostWebhooks | null>;
  /** Reads the next batch of the list, from the place `from`. It only reads. */
  prepareReplays(sweepId: number, list: LostWebhooks['list'], from: number): Promise<ReplayBatch>;
  /** `reached` is how many of the list were dealt with. Safe to repeat: it counts once for each `runId`. */
  endReplay(sweepId: number, runId: string, found: LostWebhooks, reached: number, recovered: Recovered): Promise<void>;
}

export function createReplayActivities({ db, temporal, forges, log, metrics }: Dependencies): ReplayActivities {
  const { webhookLog } = forges;

  /** A provider's failure is the sweep's to count, and must not hold up the rest of it. */
  async function counted<Result>(
    sweepId: number,
    read: (tally: Tally) => Promise<Result>,
  ): Promise<MayRetry & { answer?: Result }> {
    const counts = { requests: 0, notModified: 0 };
    try {
      return { answer: await read(counts) };
    } catch (error) {
      if (!(error instanceof Unavailable || error instanceof Refusal)) throw error;
      await addFailure(db, sweepId, `${providers[codeProvider].name}'s log of webhooks`, messageOf(error));
      log.warn({ sweepId }, `Could not look for lost ${providers[codeProvider].name} webhooks. ${messageOf(error)}`);
      return { retryAfterMs: retryAfterMsOf(error) };
    } finally {
      await addToSweep(db, sweepId, counts);
    }
  }

  async function prepare(sweepId: number, lost: FailedWebhook): Promise<Prepared> {
    // The host may have given up waiting for an answer to one that did come.
    if (await findRun(temporal, lost.deliveryId)) return null;
    const { answer: webhook, ...unread } = await counted(sweepId, async (tally) => webhookLog?.read(lost.id, tally));
    if (!webhook) return unread;
    if ('drop' in webhook || !(webhook.prompt || (await areWatched(db, [webhook.change]))[0])) return null;
    return { deliveryId: lost.deliveryId, kind: webhook.change.name, start: await hostDelivery(db, webhook) };
  }

  return {
    async findLostWebhooks(sweepId) {
      if (!webhookLog) return null;
      const { since, now } = await replayWindow(db);
      const { answer: failed, retryAfterMs } = await counted(sweepId, (tally) => webhookLog.listFailed(since, tally));
      if (!failed)
        return { list: await checkIn<FailedWebhook[]>(db, []), count: 0, checkedAt: since.toISOString(), retryAfterMs };
      const watched = await areWatched(db, failed);
      const lost = failed.filter(({ mayBePrompt }, index) => mayBePrompt || watched[index]);
      return { list: await checkIn(db, lost), count: lost.length, checkedAt: now.toISOString() };
    },

    async prepareReplays(sweepId, list, from) {
      const batch = (await claim(db, list)).slice(from, from + batchSize);
      const read: Prepared[] = [];
      while (
        read.length < batch.length &&
        !read.some(isUnread) &&
        Buffer.byteLength(JSON.stringify(read)) < batchBytes
      ) {
        const next = batch.slice(read.length, read.length + readsAtOnce);
        read.push(...(await Promise.all(next.map((lost) => prepare(sweepId, lost)))));
      }
      const unread = read.find(isUnread);
      const given = unread ? read.slice(0, read.indexOf(unread)) : read;
      const found = given.filter((one): one is Recoverable => one !== null);
      return { found, count: given.length, isCutShort: unread !== undefined, ...unread };
    },

    async endReplay(sweepId, runId, { list, checkedAt }, reached, recovered) {
      await markWebhooksChecked(db, (await claim(db, list))[reached]?.at ?? checkedAt);
      if (await countRecovered({ db, log }, sweepId, runId, recovered, webhooksReplayed))
        metrics.replayed.inc({ provider: codeProvider }, recovered.kinds.length);
    },
  };
}
