import { doorsillAccount } from '../accounts/account.js';
import { messageJson } from '../conversations/messages.js';
import type { Message } from '../conversations/topic.js';
import type { Queryable } from '../platform/postgres/database.js';
import { type History, renderHistory } from './hand-off-note.js';
import { asItem, type ItemRow } from './inbox.js';
import { renderMissed } from './prompt.js';
import { type InboxItem, turnLimits } from './turn.js';

/** How many of a topic's messages are read. The first prompt is among the earliest, even if another overtook it. */
const reach = { earliest: 50, latest: 500 };

/**
 * What an agent needs to take up a topic: the first prompt and whatever a hand-off cut short, whole, and as many of
 * the latest other messages as fit a turn. Left out are Doorsill's notes, and what the agent gets as items.
 */
export async function readHistory(db: Queryable, topicId: string, agentId: string): Promise<History> {
  const { rows } = await db.query<{ message: Message | null; isItem: boolean; total: number }>(
    `WITH said AS (
       SELECT messages.*, handle,
         row_number() OVER (ORDER BY source_at, position) = 1
           OR EXISTS (SELECT FROM inbox_items WHERE message_id = messages.id AND state = 'handed_off' OFFSET 0) AS essential,
         (SELECT state FROM inbox_items WHERE message_id = messages.id AND agent_id = $4) AS item_state,
         sum(octet_length(text)) OVER (ORDER BY source_at DESC, position DESC) AS bytes_since,
         row_number() OVER (ORDER BY source_at DESC, position DESC) AS place
       FROM messages JOIN accounts ON accounts.id = author_id
       WHERE author_id <> $2 AND messages.id = ANY (ARRAY(
         (SELECT id FROM messages WHERE topic_id = $1 AND author_id <> $2 ORDER BY position LIMIT ${reach.earliest})
         UNION (SELECT id FROM messages WHERE topic_id = $1 AND author_id <> $2 ORDER BY position DESC LIMIT ${reach.latest})
         UNION SELECT message_id FROM inbox_items WHERE topic_id = $1 AND state = 'handed_off'
         UNION SELECT message_id FROM inbox_items WHERE topic_id = $1 AND agent_id = $4 AND state IN ('pending', 'leased')))
     )
     SELECT CASE WHEN essential OR (bytes_since <= $3 AND place <= ${reach.latest}) THEN ${messageJson} END AS message,
       item_state IS NOT DISTINCT FROM 'leased' OR (NOT essential AND item_state IS NOT DISTINCT FROM 'pending') AS "isItem",
       (SELECT said_count FROM topics WHERE id = $1) AS total
     FROM said ORDER BY source_at, position`,
    [topicId, doorsillAccount.id, turnLimits.bytes, agentId],
  );
  const messages = rows.flatMap(({ message, isItem }) => (isItem ? [] : (message ?? [])));
  const omitted = (rows[0]?.total ?? 0) - messages.length - rows.filter(({ isItem }) => isItem).length;
  const topic = await db.query<Pick<History, 'guidance'>>('SELECT guidance FROM topics WHERE id = $1', [topicId]);
  return { messages, omitted, ...topic.rows[0] };
}

/**
 * What the agent has heard and said in the topic since one of its turns, for a session that was not there. As much of
 * the latest as fits a turn. Undefined if that turn is not known.
 */
async function readMissed(
  db: Queryable,
  topicId: string,
  agentId: string,
  turnId: string,
): Promise<InboxItem[] | undefined> {
  const known = await db.query('SELECT FROM turns WHERE id = $1 AND topic_id = $2 AND agent_id = $3', [
    turnId,
    topicId,
    agentId,
  ]);
  if (known.rowCount === 0) return undefined;
  const { rows } = await db.query<ItemRow>(
    `WITH heard AS (SELECT started_at, coalesce(ended_at, now()) AS ended_at FROM turns WHERE id = $3), missed AS (
       SELECT item.id, message_id, notification_id, turns.started_at AS at, item.position, size_bytes
       FROM heard, turns JOIN inbox_items item ON turn_id = turns.id
       WHERE turns.topic_id = $1 AND turns.agent_id = $2 AND turns.started_at > heard.started_at AND item.state = 'done'
       UNION ALL SELECT id, id, NULL, created_at, position, octet_length(text)
       FROM heard, (SELECT * FROM messages WHERE topic_id = $1 ORDER BY position DESC LIMIT ${reach.latest}) latest
       WHERE author_id = $2 AND created_at > heard.ended_at
     ), sized AS (SELECT *, sum(size_bytes) OVER (ORDER BY at DESC, position DESC) - size_bytes AS bytes_after FROM missed)
     SELECT sized.id, ${messageJson} AS message, content AS notification
     FROM sized LEFT JOIN messages ON messages.id = message_id LEFT JOIN accounts ON accounts.id = author_id
       LEFT JOIN forge_notifications ON forge_notifications.id = notification_id
     WHERE bytes_after < $4 ORDER BY at, sized.position`,
    [topicId, agentId, turnId, turnLimits.bytes],
  );
  return rows.map(asItem);
}

/** All of the topic's history as text for a model, or only what has come since the turn `after`. Null if there is none. */
export async function recall(db: Queryable, topicId: string, agentId: string, after?: string): Promise<string | null> {
  const missed = after && (await readMissed(db, topicId, agentId, after));
  if (missed) return missed.length === 0 ? null : renderMissed(missed);
  const history = await readHistory(db, topicId, agentId);
  return history.messages.length === 0 ? null : renderHistory(history);
}
