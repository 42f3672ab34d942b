import type { SessionEvent, Undelegation } from '../domain/session/event.js';
import { type Queryable, theRow } from '../platform/postgres/database.js';

export interface RecoveryWindow {
  /** Nothing written before this is recovered. */
  floor: Date;
  /** What has not changed since this was looked at by an earlier sweep. */
  changedSince: Date;
  now: Date;
}

export async function recoveryWindow(db: Queryable): Promise<RecoveryWindow> {
  const result = await db.query<RecoveryWindow>(
    `SELECT floor, greatest(floor, sessions_checked_at - interval '2 hours') AS "changedSince", now()
     FROM installation, greatest(first_started_at, now() - interval '7 days') AS floor`,
  );
  return theRow(result);
}

export async function markSessionsChecked(db: Queryable, { now }: RecoveryWindow): Promise<void> {
  await db.query('UPDATE installation SET sessions_checked_at = $1', [now]);
}

/**
 * Those that no webhook has brought, by either channel. A label has no ID, and its issue's history gives it a time
 * near the webhook's, so it counts as brought if any has been from a minute before that.
 */
export async function neverHeard(db: Queryable, events: SessionEvent[]): Promise<SessionEvent[]> {
  const { rows } = await db.query<{ key: string }>(
    `SELECT key FROM jsonb_to_recordset($1) AS event (key text, session text, comment text, labelled text, at timestamptz)
     WHERE NOT EXISTS (SELECT FROM linear_session_updates WHERE session_id = session AND cause = key)
       AND NOT EXISTS (SELECT FROM linear_prompt_comments WHERE comment_id = comment)
       AND NOT EXISTS (
         SELECT FROM linear_agent_sessions
         WHERE issue_id = labelled AND thread = '{}' AND created_at >= at - interval '1 minute')`,
    [
      JSON.stringify(
        events.map(({ sessionId, thread, issue, prompt }) => ({
          key: prompt.key,
          session: sessionId,
          comment: thread?.commentId,
          labelled: thread && !thread.commentId ? issue?.id : undefined,
          at: prompt.writtenAt,
        })),
      ),
    ],
  );
  const unheard = new Set(rows.map(({ key }) => key));
  return events.filter(({ prompt }) => unheard.has(prompt.key));
}

/** One that is older than its issue's last known un-delegation would change nothing. */
export async function undelegationsNeverHeard(db: Queryable, events: Undelegation[]): Promise<Undelegation[]> {
  const { rows } = await db.query<{ key: string }>(
    `SELECT key FROM jsonb_to_recordset($1) AS event (key text, issue text, at timestamptz)
     WHERE NOT EXISTS (SELECT FROM linear_issues WHERE id = issue AND undelegated_at >= at)`,
    [JSON.stringify(events.map(({ key, issue, at }) => ({ key, issue: issue.id, at })))],
  );
  const unheard = new Set(rows.map(({ key }) => key));
  return events.filter(({ key }) => unheard.has(key));
}
