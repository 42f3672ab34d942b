import { randomUUID } from 'node:crypto';
import { capReached } from '../domain/session/updates.js';
import type { Transaction } from '../platform/postgres/database.js';
import { postNotice } from '../conversations/notices.js';
import { latestSessionIds } from './session/sessions.js';
import { queueSessionUpdate } from './session/updates.js';
import type { ServedTopic } from '../conversations/topics.js';

/** A person's item starts the count again. At the cap the topic offers nothing until it has one. */
export async function countAutomaticTurn(
  tx: Transaction,
  topic: ServedTopic,
  items: { causedBy: 'person' | 'machine' | null; earlierAttempts: number }[],
  cap: number,
): Promise<void> {
  if (items.some(({ causedBy }) => causedBy === 'person')) {
    await tx.query('UPDATE topics SET automatic_turns = 0, is_at_cap = false WHERE id = $1 AND automatic_turns > 0', [
      topic.id,
    ]);
    return;
  }
  if (!items.some(({ causedBy, earlierAttempts }) => causedBy === 'machine' && earlierAttempts === 0)) return;
  const { rows } = await tx.query<{ isAtCap: boolean }>(
    `UPDATE topics SET automatic_turns = automatic_turns + 1, is_at_cap = automatic_turns + 1 >= $2
     WHERE id = $1 AND NOT is_at_cap RETURNING is_at_cap AS "isAtCap"`,
    [topic.id, cap],
  );
  if (!rows[0]?.isAtCap) return;
  const text = `Agents and bots have caused ${cap} turns in a row here. What comes next is kept until a person writes.`;
  const key = randomUUID();
  await postNotice(tx, topic, `cap/${key}`, text);
  await queueSessionUpdate(tx, await latestSessionIds(tx, topic.id), capReached(key));
}
