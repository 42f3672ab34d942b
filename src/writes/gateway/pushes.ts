import { randomUUID } from 'node:crypto';
import { postNotice } from '../../conversations/notices.js';
import { quote } from '../../conversations/quote.js';
import { lockTopic } from '../../conversations/topics.js';
import { outsideText } from '../../platform/fields.js';
import { type Database, type Queryable, transaction } from '../../platform/postgres/database.js';
import { readPage } from '../../platform/postgres/pages.js';
import type { Page, PageRequest } from '../../platform/shared/lists.js';
import { shorten } from '../../platform/text.js';
import type { RefUpdate } from './commands.js';
import { describePush, type Push, type RefOutcome } from './push.js';
import type { Reach } from './reach.js';

/** Resolves with the push's ID. Called before anything is sent, so that no push can arrive unrecorded. */
export async function beginPush(db: Queryable, { agent, topicId, repo }: Reach, updates: RefUpdate[]): Promise<string> {
  const id = randomUUID();
  await db.query(
    `INSERT INTO pushes (id, topic_id, agent_id, repo, ref, old_sha, new_sha)
     SELECT $1, $2, $3, $4, ref, "oldSha", "newSha" FROM json_to_recordset($5) AS (ref text, "oldSha" text, "newSha" text)`,
    [id, topicId, agent.id, repo, JSON.stringify(updates)],
  );
  return id;
}

/** Records what became of a push, and shows that in its topic. */
export function endPush(db: Database, { agent, topicId, repo }: Reach, id: string, given: RefOutcome[]): Promise<void> {
  const outcomes = given.map((one) => ({ ...one, reason: one.reason && shorten(outsideText.parse(one.reason), 500) }));
  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, topicId);
    await tx.query(
      `UPDATE pushes SET state = outcome.state, reason = outcome.reason
       FROM json_to_recordset($2) AS outcome (ref text, state text, reason text) WHERE id = $1 AND pushes.ref = outcome.ref`,
      [id, JSON.stringify(outcomes)],
    );
    const { lead, detail } = describePush(agent.handle, repo, outcomes);
    await postNotice(tx, topic, `push/${id}`, `${lead}:\n${quote(detail, { from: 'git' })}`);
  });
}

/** Newest first. */
export function listPushes(db: Queryable, topicId: string, page: PageRequest): Promise<Page<Push>> {
  return readPage(
    db,
    { by: ['pushes.created_at', 'pushes.id', 'ref'], descending: true },
    page,
    [topicId],
    ({
      key,
      rest,
    }) => `SELECT ${key}, handle AS agent, repo, ref, old_sha AS "oldSha", new_sha AS "newSha", state, reason,
       to_json(pushes.created_at) #>> '{}' AS "createdAt"
     FROM pushes JOIN accounts ON accounts.id = agent_id WHERE topic_id = $1 ${rest}`,
  );
}
