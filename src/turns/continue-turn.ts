import { postAsDoorsill } from '../conversations/notices.js';
import { lockOwnTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, theRow, transaction, type Transaction } from '../platform/postgres/database.js';
import { run } from '../platform/postgres/statement.js';
import { leaseItems } from './inbox.js';
import { readLeaseFacts, turnSetting } from './lease-facts.js';
import { leaseChosen, type LeaseTerms } from './lease-turn.js';
import { planWork } from './plan-work.js';
import type { LeasedTurn } from './turn.js';
import { getOwnTurn } from './turns.js';

/**
 * Opens a turn for work that an agent went on with after its turn completed. The turn's item is a note from Doorsill,
 * so the work is counted, stopped and offered again like any other. If the topic cannot have a turn now, the note
 * waits in the inbox. Safe to repeat.
 */
export function continueTurn(db: Database, earlierId: string, terms: LeaseTerms): Promise<LeasedTurn | undefined> {
  const { agent } = terms;
  return transaction(db, async (tx) => {
    const { topicId, state, runnerId } = await getOwnTurn(tx, earlierId, agent.id);
    if (state !== 'completed')
      throw new Refusal('conflict', `Only a completed turn goes on, and this one is ${state}.`);
    const topic = await lockOwnTopic(tx, topicId, agent);
    if (topic.isStopped) throw new Refusal('conflict', 'A person has stopped this work.');

    const note = await postAsDoorsill(tx, topic, {
      clientRequestId: `continue/${earlierId}`,
      text: `Work that @${agent.handle} left running in the background has news. Check on it, and report what came of it.`,
      onlyTo: [agent.id],
      originIds: await originsLastServed(tx, earlierId),
    });
    const item = await itemOf(tx, note.id);
    const sameRunner = { ...terms, runnerId: runnerId ?? undefined };
    const facts = await readLeaseFacts(tx, topicId, sameRunner);
    const plan = await planWork(tx, facts, sameRunner);
    if (plan === 'elsewhere' || !('work' in plan)) return undefined;
    if (note.outcome === 'replayed' && item.openTurnId) {
      const { items } = await run(tx, leaseItems(item.openTurnId, [item.id]));
      return { ...turnSetting(facts, agent), ...plan, id: item.openTurnId, items, files: [], attempt: 1 };
    }
    const chosen = facts.offerable.filter(({ id }) => id === item.id);
    return chosen.length === 0 ? undefined : leaseChosen(tx, facts, { chosen, plan }, sameRunner);
  });
}

/** Turns that held only news, such as passing checks, can have come since the one that began the work. */
async function originsLastServed(tx: Transaction, turnId: string): Promise<string[]> {
  const { rows } = await tx.query<{ id: string }>(
    `SELECT DISTINCT unnest(linear_session_ids) AS id FROM inbox_items WHERE turn_id = (
       SELECT earlier.id FROM turns JOIN turns earlier USING (topic_id, agent_id)
       WHERE turns.id = $1 AND earlier.started_at <= turns.started_at AND EXISTS (
         SELECT FROM inbox_items WHERE turn_id = earlier.id AND (message_id IS NOT NULL OR linear_session_ids <> '{}'))
       ORDER BY earlier.started_at DESC LIMIT 1)`,
    [turnId],
  );
  return rows.map(({ id }) => id);
}

/** `openTurnId` is set only for a first attempt that holds the note alone, as a turn from here does. */
async function itemOf(tx: Transaction, noteId: string): Promise<{ id: string; openTurnId: string | null }> {
  return theRow(
    await tx.query<{ id: string; openTurnId: string | null }>(
      `SELECT item.id, turns.id AS "openTurnId"
       FROM inbox_items item
         LEFT JOIN turns ON turns.id = item.turn_id AND turns.state = 'open'
           AND item.failed_attempts + item.forgiven_attempts = 0
           AND NOT EXISTS (SELECT FROM inbox_items other WHERE other.turn_id = turns.id AND other.id <> item.id)
       WHERE item.message_id = $1`,
      [noteId],
    ),
  );
}
