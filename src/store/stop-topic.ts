import { randomUUID } from 'node:crypto';
import { systemAccounts } from '../accounts/account.js';
import { stopResponse } from '../domain/session/updates.js';
import type { Disturbed, TurnKey } from '../turns/turn.js';
import { abandonAsks } from '../conversations/asks.js';
import { type Database, theRow, transaction, type Transaction } from '../platform/postgres/database.js';
import { postNotice } from '../conversations/notices.js';
import { waitingSessionIds } from './session/sessions.js';
import { queueSessionUpdate } from './session/updates.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';

export interface Stop {
  /** Names it, so that a repeat is known. */
  key: string;
  /** Who stopped it and where, in words fit for a sentence. */
  by: string;
  /** When it happened in Linear. A stop made in Doorsill comes after every prompt that Doorsill has. */
  at?: string;
  /** Linear sessions to tell, besides those that wait for the work. */
  alsoTell?: string[];
}

export function stopTopicNow(db: Database, topicId: string, by: string): Promise<Disturbed> {
  return transaction(db, async (tx) => stopTopic(tx, await lockTopic(tx, topicId), { key: randomUUID(), by }));
}

/**
 * Cancels a locked topic's turns, drops its messages and holds its notifications, with no attempt counted.
 * A stop that is older than the newest prompt cancels nothing.
 */
export async function stopTopic(
  tx: Transaction,
  topic: ServedTopic,
  { key, by, at, alsoTell = [] }: Stop,
): Promise<Disturbed> {
  const { isNewest, wasStopped } = theRow(
    await tx.query<{ isNewest: boolean; wasStopped: boolean }>(
      `WITH newest AS (
         SELECT max(source_at) AS at FROM messages JOIN accounts ON accounts.id = author_id
         WHERE topic_id = $1 AND (kind = 'user' OR author_id = $3))
       UPDATE topics SET stopped_at = greatest(stopped_at, coalesce($2, greatest(clock_timestamp(), newest.at)))
       FROM newest WHERE id = $1
       RETURNING coalesce($2 >= newest.at, true) AS "isNewest", is_stopped AS "wasStopped"`,
      [topic.id, at, systemAccounts.linear.id],
    ),
  );
  if (!isNewest) return { topicIds: [topic.id] };

  const waiting = wasStopped ? [] : await waitingSessionIds(tx, topic.id);
  await queueSessionUpdate(tx, [...new Set([...waiting, ...alsoTell])], stopResponse(key));
  const { rows: turns } = await tx.query<TurnKey>(
    `WITH stopped AS (UPDATE topics SET is_stopped = true WHERE id = $1),
       emptied AS (
         UPDATE inbox_items SET state = CASE WHEN message_id IS NULL THEN 'pending' ELSE 'dropped' END
         WHERE topic_id = $1 AND (state = 'leased' OR (state = 'pending' AND message_id IS NOT NULL)))
     UPDATE turns SET state = 'cancelled', ended_at = now() WHERE topic_id = $1 AND state = 'open'
     RETURNING id AS "turnId", topic_id AS "topicId"`,
    [topic.id],
  );
  await abandonAsks(tx, { topicId: topic.id });
  if (!wasStopped) await postNotice(tx, topic, `stop/${key}`, `Stopped ${by}. A message from a person resumes it.`);
  return { turns, topicIds: [topic.id] };
}
