import { systemAccounts } from '../accounts/account.js';
import type { Message } from '../conversations/topic.js';
import type { History } from './hand-off-note.js';
import { turnLimits } from './turn.js';
import type { Queryable } from '../platform/postgres/database.js';
import { messageJson } from '../store/messages.js';

/**
 * What an agent needs to take up a topic: the first prompt and whatever a hand-off cut short, whole, and as many of
 * the latest other messages as fit a turn. Left out are Doorsill's notes, and what the agent gets as items.
 */
export async function readHistory(db: Queryable, topicId: string, agentId: string): Promise<History> {
  const { rows } = await db.query<{ message: Message | null }>(
    `WITH said AS (
       SELECT messages.*, handle,
         row_number() OVER (ORDER BY source_at, position) = 1
           OR EXISTS (SELECT FROM inbox_items WHERE message_id = messages.id AND state = 'handed_off') AS essential,
         (SELECT state FROM inbox_items WHERE message_id = messages.id AND agent_id = $4) AS item_state,
         sum(octet_length(text)) OVER (ORDER BY source_at DESC, position DESC) AS bytes_since
       FROM messages JOIN accounts ON accounts.id = author_id
       WHERE topic_id = $1 AND author_id <> $2
     )
     SELECT CASE WHEN essential OR bytes_since <= $3 THEN ${messageJson} END AS message FROM said
     WHERE item_state IS DISTINCT FROM 'leased' AND (essential OR item_state IS DISTINCT FROM 'pending')
     ORDER BY source_at, position`,
    [topicId, systemAccounts.doorsill.id, turnLimits.bytes, agentId],
  );
  const messages = rows.flatMap(({ message }) => message ?? []);
  return { messages, omitted: rows.length - messages.length };
}
