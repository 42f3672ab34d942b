import { speaksForPersonSql } from '../accounts/account.js';
import { type Queryable, theRow } from '../platform/postgres/database.js';
import type { Delegation, OriginEvent, Undelegation } from '../providers/origin-event.js';
import { trackerProvider } from '../providers/provider.js';
import { sessionsWantedSince } from './delegations.js';
import type { Lost, RecoveryWindow } from './lost-work.js';

export async function recoveryWindow(db: Queryable): Promise<RecoveryWindow> {
  const result = await db.query<RecoveryWindow>(
    `SELECT floor, greatest(floor, sessions_checked_at - interval '2 hours') AS "changedSince", now()
     FROM installation, greatest(first_started_at, now() - interval '7 days') AS floor`,
  );
  return theRow(result);
}

export async function markSessionsChecked(db: Queryable, checkedAt: string): Promise<void> {
  await db.query('UPDATE installation SET sessions_checked_at = $1', [checkedAt]);
}

/**
 * Those that no webhook has brought, by either channel. A label has no ID, and its issue's history gives it a time
 * near the webhook's, so it counts as brought if any has been from a minute before that.
 */
async function neverHeard<Event extends OriginEvent>(db: Queryable, events: Event[]): Promise<Event[]> {
  const { rows } = await db.query<{ key: string }>(
    `SELECT key FROM jsonb_to_recordset($1) AS event (key text, session text, comment text, labelled text, at timestamptz)
     WHERE NOT EXISTS (SELECT FROM origin_updates WHERE session_id = session AND cause = key)
       AND NOT EXISTS (SELECT FROM prompt_comments WHERE comment_id = comment)
       AND NOT EXISTS (
         SELECT FROM origins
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

/** The issues whose topics are not stopped, and have work to do or have lately had some. */
export async function issuesInPlay(db: Queryable): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT issue.id FROM issues issue JOIN topics ON topics.id = issue.topic_id
     WHERE provider = $1 AND NOT is_stopped AND issue.topic_id = ANY (ARRAY(
       SELECT topic_id FROM inbox_items WHERE state IN ('pending', 'leased', 'parked')
       UNION SELECT topic_id FROM turns
         WHERE (settled_at IS NULL OR settled_at > now() - interval '7 days') AND started_at > now() - interval '7 days'))`,
    [trackerProvider],
  );
  return rows.map(({ id }) => id);
}

/**
 * Leaves out each that would change nothing: it is older than the issue's last known stop, or than its every session.
 * An update, its history and its notification have times of their own, so a stop also counts as heard if another was
 * within the minute before it, and no person wrote in between.
 */
async function undelegationsNeverHeard(db: Queryable, events: Undelegation[]): Promise<Undelegation[]> {
  const { rows } = await db.query<{ key: string }>(
    `SELECT key FROM jsonb_to_recordset($1) AS event (key text, issue text, at timestamptz)
     WHERE coalesce((SELECT min(created_at) FROM origins WHERE issue_id = issue) <= at, true)
       AND NOT EXISTS (
         SELECT FROM issues known WHERE id = issue AND undelegated_at >= at - interval '1 minute' AND NOT EXISTS (
           SELECT FROM messages JOIN accounts ON accounts.id = author_id
           WHERE topic_id = known.topic_id AND source_at > undelegated_at AND source_at <= at
             AND ${speaksForPersonSql}))`,
    [JSON.stringify(events.map(({ key, issue, at }) => ({ key, issue: issue.id, at })))],
  );
  const unheard = new Set(rows.map(({ key }) => key));
  return events.filter(({ key }) => unheard.has(key));
}

async function delegationsNeverHeard(db: Queryable, delegations: Delegation[]): Promise<Delegation[]> {
  if (delegations.length === 0) return [];
  const wanted = await sessionsWantedSince(db, delegations);
  return delegations.filter((_delegation, index) => wanted[index]);
}

/** Those that no webhook or sweep has brought by now, in the same order. */
export async function stillLost(db: Queryable, candidates: Lost[]): Promise<Lost[]> {
  const stops = candidates.flatMap((one) => ('stop' in one ? one.stop : []));
  const prompts = candidates.flatMap((one) => ('prompt' in one ? one.prompt : []));
  const delegations = candidates.flatMap((one) => ('delegation' in one ? one.delegation : []));
  const unheard = new Set<unknown>([
    ...(await undelegationsNeverHeard(db, stops)),
    ...(await neverHeard(db, prompts)),
    ...(await delegationsNeverHeard(db, delegations)),
  ]);
  return candidates.filter((one) =>
    unheard.has('stop' in one ? one.stop : 'prompt' in one ? one.prompt : one.delegation),
  );
}

/** The code host keeps its log for three days, and can list a delivery some minutes late. */
export async function replayWindow(db: Queryable): Promise<{ since: Date; now: Date }> {
  const result = await db.query<{ since: Date; now: Date }>(
    `SELECT greatest(first_started_at, now() - interval '3 days', webhooks_checked_at - interval '15 minutes') AS since, now()
     FROM installation`,
  );
  return theRow(result);
}

export async function markWebhooksChecked(db: Queryable, checkedAt: string): Promise<void> {
  await db.query('UPDATE installation SET webhooks_checked_at = greatest(webhooks_checked_at, $1)', [checkedAt]);
}
