// One mention can come twice: as a comment, and as the prompt of a session. Whichever is first makes the message.
import { prepared, type Transaction } from '../platform/postgres/database.js';
import { type Statement, write } from '../platform/postgres/statement.js';
import type { OriginEvent } from '../providers/origin-event.js';

const otherMessageOfComment = `SELECT message_id AS id FROM prompt_comments JOIN messages ON messages.id = message_id
  WHERE comment_id = $1 AND client_request_id <> $2`;

export function recordPromptComment(commentId: string, messageId: string): Statement<void> {
  return write('INSERT INTO prompt_comments VALUES ($1, $2) ON CONFLICT DO NOTHING', [commentId, messageId]);
}

/** True if this trigger was already delivered: a mention by its session event, or a label by a sweep. */
export async function cameAnotherWay(tx: Transaction, { sessionId, issue, prompt }: OriginEvent): Promise<boolean> {
  const { rowCount } = await (prompt.commentId
    ? tx.query(otherMessageOfComment, [prompt.commentId, prompt.key])
    : tx.query(`SELECT FROM origins WHERE issue_id = $1 AND thread = '{}' AND created_at >= $2 AND id <> $3`, [
        issue?.id,
        prompt.writtenAt,
        sessionId,
      ]));
  return rowCount !== 0;
}

/** If the mention's comment came first, the session gets its answer in the thread's place. Returns that message. */
export async function takeOverFromComment(
  tx: Transaction,
  { sessionId, thread, prompt }: OriginEvent,
): Promise<string | undefined> {
  if (thread || !prompt.commentId) return undefined;
  const [message] = (await tx.query<{ id: string }>(prepared(otherMessageOfComment), [prompt.commentId, prompt.key]))
    .rows;
  if (!message) return undefined;
  await tx.query('UPDATE inbox_items SET linear_session_ids = $2 WHERE message_id = $1', [message.id, [sessionId]]);
  return message.id;
}
