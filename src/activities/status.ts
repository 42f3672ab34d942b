import { withFileUrls } from '../conversations/files/file.js';
import { copiesAt, selectDueTransfers, startTransfers } from '../conversations/files/transfers.js';
import { topicUrl } from '../conversations/topic.js';
import { Refusal } from '../platform/failures.js';
import { run } from '../platform/postgres/statement.js';
import { linkedFileIds } from '../platform/shared/files.js';
import { providers } from '../providers/provider.js';
import { nextMove } from '../status/next-move.js';
import { adapterFor } from '../status/origin-adapter.js';
import { type OriginRow, readOriginState } from '../status/origin-state.js';
import { kindAsSent } from '../status/stored-update.js';
import { isAside, refusedAnswerError, type StatusUpdate } from '../status/update.js';
import {
  claimTry,
  markFailed,
  markRefused,
  markTried,
  markUpdate,
  pinUrl,
  queueUpdate,
  type UpdateState,
} from '../status/updates.js';
import type { Dependencies } from './dependencies.js';
import { notingHangs, refuseLocallyIfHanging } from './hang-guard.js';
import { timeBudgetMs } from './time-budget.js';

interface Sent {
  refusal?: string;
}

export interface StatusActivities {
  /**
   * Sends one update, and says how long it is until the next: null if none is to come.
   * Safe to repeat: each attempt reads the rows afresh, and an adapter's `send` is safe to repeat.
   */
  sendNextUpdate(originId: string): Promise<{ nextInMs: number | null } & Sent>;
}

export function createStatusActivities({
  db,
  temporal,
  origins,
  publicUrl,
  log,
  metrics,
}: Dependencies): StatusActivities {
  function count(originId: string, update: StatusUpdate, outcome: UpdateState): void {
    const kind = kindAsSent(update);
    metrics.sessionUpdates.inc({ kind, outcome });
    log[outcome === 'refused' ? 'error' : 'info']({ sessionId: originId, kind, outcome }, 'Session update');
  }

  /** The update's text with links to the provider's copies of its files, or how long to wait for those. */
  async function withFiles(
    { provider, topic, due }: OriginRow,
    { body, cause }: StatusUpdate,
  ): Promise<{ body: string } | { waitMs: number }> {
    const fileIds = linkedFileIds(body);
    if (!topic || fileIds.length === 0) return { body };
    const { urls, waitMs } = await copiesAt(db, provider, topic.id, fileIds);
    await startTransfers(db, temporal, await run(db, selectDueTransfers));
    const holdsUpMore = due.some(
      (other) => other.cause !== cause && ['stopped', 'question', 'error'].includes(other.kind),
    );
    return waitMs > 0 && !holdsUpMore ? { waitMs } : { body: withFileUrls(body, urls, publicUrl) };
  }

  /** Undefined if another attempt has taken the update. `refusal` is the provider's reason, if it refuses for good. */
  async function send(id: string, row: OriginRow, update: StatusUpdate, body: string): Promise<Sent | undefined> {
    const { provider, issueId, thread, topic } = row;
    const origin = { id, issueId, thread, topicUrl: topic ? topicUrl(publicUrl, topic) : publicUrl };
    const adapter = adapterFor(origins, row);
    refuseLocallyIfHanging(adapter);
    const claimedAt = performance.now();
    const claim = adapter.settleMs && { readAt: row.now, forMs: timeBudgetMs() + adapter.settleMs };
    if (claim && !(await claimTry(db, id, update.cause, claim))) return undefined;
    if (!isAside(update) || update.kind === 'plan') await markTried(db, id, update.cause, row.now);
    if (update.kind === 'link' && !update.detail?.url) await pinUrl(db, id, update.cause, origin.topicUrl);
    // The claim runs out however long Postgres took, and the call must not outlast it.
    const timeoutMs = timeBudgetMs() - (claim ? performance.now() - claimedAt : 0);
    try {
      await notingHangs(adapter, () => adapter.send(origin, { ...update, body }, timeoutMs));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        if (isAside(update)) await markFailed(db, id, update.cause);
        throw error;
      }
      if (update.cause.startsWith('turn/'))
        await queueUpdate(db, [id], refusedAnswerError(update, providers[provider].name));
      await markRefused(db, id, update, error.message);
      count(id, update, 'refused');
      return { refusal: error.message };
    }
    await markUpdate(db, id, update, 'sent');
    count(id, update, 'sent');
    return {};
  }

  return {
    async sendNextUpdate(originId) {
      let sent: Sent | undefined;
      for (;;) {
        const row = await readOriginState(db, originId);
        const move = nextMove(row, adapterFor(origins, row).policy());
        if ('waitMs' in move) return { nextInMs: move.waitMs && Math.ceil(move.waitMs), ...sent };
        if ('skip' in move) {
          await markUpdate(db, originId, move.skip, 'skipped');
          count(originId, move.skip, 'skipped');
        } else if ('queue' in move) {
          // One that is there already has been tried, and refused.
          if (!(await queueUpdate(db, [originId], move.queue))) return { nextInMs: null, ...sent };
        } else if (sent) return { nextInMs: 0, ...sent };
        else {
          const { unsettledMs } = row.due.find(({ cause }) => cause === move.send.cause) ?? {};
          if (unsettledMs) return { nextInMs: Math.ceil(unsettledMs) };
          const ready = await withFiles(row, move.send);
          if ('waitMs' in ready) return { nextInMs: ready.waitMs };
          sent = await send(originId, row, move.send, ready.body);
          if (!sent || row.due.length > 1) return { nextInMs: 0, ...sent };
        }
      }
    },
  };
}
