import { type Account, doorsillAccount } from '../accounts/account.js';
import { isPosted } from '../conversations/messages.js';
import { postAsDoorsill } from '../conversations/notices.js';
import { quote } from '../conversations/quote.js';
import { getTopic, lockOwnTopic } from '../conversations/topics.js';
import { uuidOf } from '../platform/digest.js';
import { Refusal } from '../platform/failures.js';
import { type Database, theRow, type Transaction, transaction } from '../platform/postgres/database.js';
import { utcMinute } from '../platform/text.js';
import { waitingOriginIds } from '../status/audience.js';
import { waitLimits } from './wait.js';
import type { StoredWait } from './waits.js';

export interface NewReminder {
  topicId: string;
  requestId: string;
  text: string;
  at: number;
}

/** Returns the reminder, which is the same for a repeat. Its answer goes to the origins that the agent is serving now. */
export function setReminder(
  db: Database,
  agent: Account,
  { topicId, requestId, text, at }: NewReminder,
): Promise<{ id: string; at: string }> {
  return transaction(db, async (tx) => {
    const topic = await lockOwnTopic(tx, topicId, agent);
    if (topic.isStopped) throw new Refusal('conflict', 'A person has stopped this work.');
    const id = uuidOf(agent.id, requestId);
    if (await isPosted(tx, doorsillAccount, `reminder/${id}`)) throw usedBefore();
    const { isSame, ...reminder } = theRow(
      await tx.query<{ id: string; at: string; isSame: boolean }>(
        `INSERT INTO waits AS known (id, kind, reason, agent_id, topic_id, ends_at, next_try_at, origin_ids, is_told)
         VALUES ($1, 'reminder', $2, $3, $4, $5, $5, $6, true)
         ON CONFLICT (id) DO UPDATE SET kind = known.kind RETURNING id, to_json(ends_at) #>> '{}' AS at,
           reason = $2 AND topic_id = $4 AS "isSame"`,
        [id, text, agent.id, topicId, new Date(at), await waitingOriginIds(tx, topicId, agent.id)],
      ),
    );
    if (!isSame) throw usedBefore();
    const { rowCount } = await tx.query(`SELECT FROM waits WHERE topic_id = $1 AND kind = 'reminder'`, [topicId]);
    if ((rowCount ?? 0) > waitLimits.remindersPerTopic)
      throw new Refusal('conflict', `A topic holds at most ${waitLimits.remindersPerTopic} reminders.`);
    return reminder;
  });
}

function usedBefore(): Refusal {
  return new Refusal(
    'conflict',
    'requestId: It names a reminder that is over, or that says something else. Give a new one.',
  );
}

/** The topic is locked. The agent's words can repeat someone else's, so they are quoted. */
export async function postReminder(
  tx: Transaction,
  { id, topic, agentId, reason, originIds, since }: StoredWait,
): Promise<void> {
  if (!topic) return;
  await postAsDoorsill(tx, await getTopic(tx, topic.id), {
    clientRequestId: `reminder/${id}`,
    text: `A reminder that was set at ${utcMinute(since)} is due:\n${quote(reason, { from: 'the reminder' })}`,
    onlyTo: [agentId],
    originIds,
  });
}
