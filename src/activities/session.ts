import { topicUrl } from '../conversations/topic.js';
import { Refusal } from '../platform/failures.js';
import { isAside, nextMove } from '../domain/session/status.js';
import { refusedResponseError, type SessionUpdate } from '../domain/session/updates.js';
import { sendToSession, startIssue } from '../providers/linear/start-issue.js';
import { sendToThread } from '../providers/linear/thread-origin.js';
import { readStanding, type SessionRow } from '../store/session/standing.js';
import { markFailed, markTried, markUpdate, queueSessionUpdate, type UpdateState } from '../store/session/updates.js';
import type { Dependencies } from './dependencies.js';
import { timeBudgetMs } from './time-budget.js';

export interface SessionActivities {
  /**
   * Sends one update, and says how long it is until the next: null if none is to come.
   * Safe to repeat: each attempt reads the rows afresh, and Linear knows a repeat by its ID or URL.
   */
  sendNextUpdate(sessionId: string): Promise<{ nextInMs: number | null; refusal?: string }>;
}

export function createSessionActivities({
  db,
  forges,
  behaviour,
  publicUrl,
  log,
  metrics,
}: Dependencies): SessionActivities {
  function send(sessionId: string, { topic, issueId, thread }: SessionRow, update: SessionUpdate): Promise<void> {
    const url = topic ? topicUrl(publicUrl, topic) : publicUrl;
    return forges.linear(timeBudgetMs(), async (api) => {
      if (update.kind === 'start_issue') return issueId ? startIssue(api, issueId) : undefined;
      return thread && issueId
        ? sendToThread(api, { sessionId, issueId, thread }, update, url)
        : sendToSession(api, sessionId, update, url);
    });
  }

  async function finish(sessionId: string, update: SessionUpdate, outcome: UpdateState): Promise<void> {
    await markUpdate(db, sessionId, update, outcome);
    metrics.sessionUpdates.inc({ kind: update.kind, outcome });
    log[outcome === 'refused' ? 'error' : 'info']({ sessionId, kind: update.kind, outcome }, 'Session update');
  }

  /** Returns Linear's reason, if it refuses for good. */
  async function trySending(sessionId: string, row: SessionRow, update: SessionUpdate): Promise<string | undefined> {
    await markTried(db, sessionId, update.cause, row.now);
    try {
      await send(sessionId, row, update);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        if (isAside(update)) await markFailed(db, sessionId, update.cause);
        throw error;
      }
      if (update.cause.startsWith('turn/')) await queueSessionUpdate(db, [sessionId], refusedResponseError(update));
      await finish(sessionId, update, 'refused');
      return error.message;
    }
    await finish(sessionId, update, 'sent');
    return undefined;
  }

  return {
    async sendNextUpdate(sessionId) {
      let sent: { refusal?: string } | undefined;
      for (;;) {
        const row = await readStanding(db, sessionId);
        const move = nextMove(row, behaviour.status, forges.linear.spareMs());
        if ('waitMs' in move) return { nextInMs: move.waitMs && Math.ceil(move.waitMs), ...sent };
        if ('skip' in move) await finish(sessionId, move.skip, 'skipped');
        else if ('queue' in move) {
          // It has been tried, and Linear refused it.
          if (!(await queueSessionUpdate(db, [sessionId], move.queue))) return { nextInMs: null, ...sent };
        } else if (sent) return { nextInMs: 0, ...sent };
        else sent = { refusal: await trySending(sessionId, row, move.send) };
      }
    },
  };
}
