import { topicUrl } from '../domain/conversation.js';
import { Refusal } from '../domain/failures.js';
import { fitForLinear, refusedResponseError } from '../domain/session-updates.js';
import { addExternalUrl, createActivity } from '../linear/session-writes.js';
import { describeSession } from '../store/linear-sessions.js';
import {
  type DueUpdate,
  findNextUpdate,
  markUpdate,
  queueSessionUpdate,
  type UpdateState,
} from '../store/session-updates.js';
import { wakeSession } from '../temporal/sessions.js';
import type { Dependencies } from './dependencies.js';
import { timeBudgetMs } from './time-budget.js';

export interface SessionActivities {
  /** Has the session's workflow send what is due. Safe to repeat: a wake-up carries nothing. */
  wakeSession(sessionId: string): Promise<void>;
  /** Safe to repeat: each attempt reads the rows afresh, and Linear knows a repeat by its ID or URL. */
  sendNextUpdate(sessionId: string): Promise<{ more: boolean; refusal?: string }>;
}

export function createSessionActivities({
  db,
  temporal,
  forges,
  publicUrl,
  log,
  metrics,
}: Dependencies): SessionActivities {
  function send(sessionId: string, update: DueUpdate): Promise<void> {
    const url = update.topic ? topicUrl(publicUrl, update.topic) : publicUrl;
    return forges.linear(timeBudgetMs(), (api) =>
      update.kind === 'link'
        ? addExternalUrl(api, sessionId, { label: update.body, url })
        : createActivity(api, sessionId, { ...update, body: fitForLinear(update.body, url) }),
    );
  }

  async function finish(sessionId: string, { cause, kind }: DueUpdate, outcome: UpdateState): Promise<void> {
    await markUpdate(db, sessionId, cause, outcome);
    metrics.sessionUpdates.inc({ kind, outcome });
    log[outcome === 'refused' ? 'error' : 'info']({ sessionId, kind, outcome }, 'Session update');
  }

  return {
    async wakeSession(sessionId) {
      const session = await describeSession(db, sessionId);
      if (session.hasUpdatesDue) await wakeSession(temporal, sessionId, session);
    },

    async sendNextUpdate(sessionId) {
      const update = await findNextUpdate(db, sessionId);
      if (!update) return { more: false };
      try {
        if (!update.stale) await send(sessionId, update);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // Without a closing activity, the session would look busy for ever.
        if (update.kind === 'response') await queueSessionUpdate(db, [sessionId], refusedResponseError(update));
        await finish(sessionId, update, 'refused');
        return { more: true, refusal: error.message };
      }
      await finish(sessionId, update, update.stale ? 'skipped' : 'sent');
      return { more: update.more };
    },
  };
}
