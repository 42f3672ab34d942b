import { randomUUID } from 'node:crypto';
import { postNotice } from '../conversations/notices.js';
import type { ServedTopic } from '../conversations/topics.js';
import type { Transaction } from '../platform/postgres/database.js';
import { latestOriginIds } from '../status/audience.js';
import { capReached } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { countAfterTurn, type CountedItem } from './cap.js';

/** Counts a turn against a locked topic's cap. At the cap, the topic offers nothing until a person writes. */
export async function countAutomaticTurn(
  tx: Transaction,
  topic: ServedTopic,
  items: CountedItem[],
  cap: number,
): Promise<void> {
  const { automaticTurns, isAtCap } = countAfterTurn(topic, items, cap);
  if (automaticTurns === topic.automaticTurns) return;
  await tx.query(
    'UPDATE topics SET automatic_turns = $2, is_at_cap = $3, capped_at = CASE WHEN $3 THEN now() END WHERE id = $1',
    [topic.id, automaticTurns, isAtCap],
  );
  if (!isAtCap) return;
  const text = `Agents and bots have caused ${cap} turns in a row here. What comes next is kept until a person writes.`;
  const key = randomUUID();
  await postNotice(tx, topic, `cap/${key}`, text);
  await queueUpdate(tx, await latestOriginIds(tx, topic.id), capReached(key));
}
