// The state of topics' own pull requests, for people and for their origins.

import { randomUUID } from 'node:crypto';
import type { Topic } from '../conversations/topic.js';
import { prepared, type Queryable, type Transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { anyRow, type Statement } from '../platform/postgres/statement.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import { type Readiness, readinessWords } from '../platform/shared/readiness.js';
import { codeProvider } from '../providers/provider.js';
import { latestOriginIds, originsShown } from '../status/audience.js';
import { pullRequestLink, pullRequestState } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { checksAppearMs, type ReadinessFacts, readinessOf } from './readiness.js';
import { artifactName } from './subscription.js';

/** SQL over `topic_pull_requests own` and its cursor: the columns of a `ReadinessFacts`. */
export const readinessColumns = `snapshot, head_seen_at > now() - interval '${checksAppearMs} milliseconds' AS "hasNewHead",
  EXISTS (SELECT FROM inbox_items item JOIN topics ON topics.id = item.topic_id
    WHERE item.topic_id = own.topic_id AND (state = 'leased' OR (state = 'pending' AND NOT is_stopped AND NOT is_at_cap))) AS "hasWork"`;

export const withOwnCursors = 'topic_pull_requests own JOIN forge_artifact_cursors cursor ON cursor.id = own.cursor_id';
export const isOpenSql = `coalesce(snapshot #>> '{fields,state,state}', 'open') = 'open'`;

/** SQL over `withOwnCursors`: it is open, and meets a condition on its cursor. It finds those first, and reads no merged one. */
export const amongOpenSql = (condition = 'true'): string =>
  `own.cursor_id = ANY (ARRAY(SELECT id FROM forge_artifact_cursors cursor WHERE ${isOpenSql} AND ${condition}))`;

export interface OpenPullRequest {
  name: string;
  title: string | null;
  url: string;
  agent: string;
  topic: Topic;
  readiness: Readiness;
}

/** Newest first. A state is worked out after a page is read, so with one a page can be short. */
export async function listOpenPullRequests(
  db: Queryable,
  { state, ...page }: PageRequest & { state?: Readiness['state'] },
): Promise<Page<OpenPullRequest>> {
  const order = { by: ['own.created_at', 'own.topic_id', 'own.cursor_id'], descending: true };
  const found = await readPage<ReadinessFacts & Pick<OpenPullRequest, 'agent' | 'topic'>>(
    db,
    order,
    page,
    [],
    ({ key, rest }) => `SELECT ${key}, ${readinessColumns}, handle AS agent,
       (SELECT json_build_object('id', id, 'name', name, 'channelId', channel_id) FROM topics WHERE id = own.topic_id) AS topic
     FROM ${withOwnCursors} JOIN accounts ON accounts.id = own.agent_id
     WHERE ${amongOpenSql()} ${rest}`,
  );
  const items = found.items.flatMap(({ agent, topic, ...facts }) => {
    const { address, title = null } = facts.snapshot.fields;
    const readiness = readinessOf(facts);
    return readiness && readiness.state === (state ?? readiness.state)
      ? { name: artifactName(codeProvider, address), title, url: address.url, agent, topic, readiness }
      : [];
  });
  return { ...found, items };
}

/** If it has none, `tellReadiness` has nothing to do. */
export function selectOwnsPullRequests(topicId: string): Statement<boolean> {
  return anyRow('SELECT FROM topic_pull_requests WHERE topic_id = $1', [topicId]);
}

/**
 * Queues the state of each pull request of a topic or a cursor, if its origin was last told another. Call it last in
 * any transaction that can change one. Returns the topics that have something new to be told.
 */
export async function tellReadiness(
  tx: Transaction,
  of: { topicId: string } | { cursorId: string },
): Promise<string[]> {
  const [column, id] = 'topicId' in of ? ['topic_id', of.topicId] : ['cursor_id', of.cursorId];
  // Locked first, so that what is read includes the change of whoever had the lock before.
  const locked = await tx.query(
    prepared(`SELECT FROM topic_pull_requests WHERE ${column} = $1 ORDER BY topic_id, cursor_id FOR NO KEY UPDATE`),
    [id],
  );
  if (locked.rowCount === 0) return [];
  const { rows } = await tx.query<ReadinessFacts & { topicId: string; cursorId: string; told: string | null }>(
    prepared(`SELECT ${readinessColumns}, topic_id AS "topicId", cursor_id AS "cursorId", told_state AS told
     FROM ${withOwnCursors} WHERE ${column} = $1`),
    [id],
  );

  const topicIds = [];
  for (const { topicId, cursorId, told, ...facts } of rows) {
    const { address, state } = facts.snapshot.fields;
    const readiness = readinessOf(facts);
    const words = readiness ? readinessWords[readiness.state] : state?.state;
    // One that ended before it had a state needs none.
    if (!words || words === told || (!readiness && told === null)) continue;
    const query = 'UPDATE topic_pull_requests SET told_state = $3 WHERE topic_id = $1 AND cursor_id = $2';
    await tx.query(query, [topicId, cursorId, words]);
    const update = pullRequestState(randomUUID(), artifactName(codeProvider, address), address.url, words);
    await queueUpdate(tx, await originsLinkedTo(tx, topicId, address.url), update);
    topicIds.push(topicId);
  }
  return topicIds;
}

/** Those that show its link already, and the latest. */
async function originsLinkedTo(tx: Transaction, topicId: string, url: string): Promise<string[]> {
  const shown = await originsShown(tx, topicId, pullRequestLink('', url).cause);
  return [...new Set([...shown, ...(await latestOriginIds(tx, topicId))])];
}
