// A topic's own pull requests, and what its origin hears of them.
import { randomUUID } from 'node:crypto';
import { prepared, type Queryable, type Transaction } from '../platform/postgres/database.js';
import { anyRow, type Statement } from '../platform/postgres/statement.js';
import type { Address } from '../providers/artifact.js';
import { codeProvider } from '../providers/provider.js';
import type { ArtifactCursor } from '../providers/reader.js';
import { latestOriginIds } from '../status/audience.js';
import { pullRequestLink, pullRequestNews } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { type Ending, endingBetween } from './change.js';
import { askForLooks, noteHead } from './looks.js';
import { tellReadiness } from './read-readiness.js';
import { bearsOnMerge } from './readiness.js';
import { artifactName } from './subscription.js';

/** SQL: whether the artifact of a row with `topic_id` and `cursor_id`, known as `row`, is that topic's own pull request. */
export function isOwnPullRequestSql(row: string): string {
  return `EXISTS (SELECT FROM topic_pull_requests own WHERE own.topic_id = ${row}.topic_id AND own.cursor_id = ${row}.cursor_id)`;
}

/**
 * Makes a locked cursor's pull request the topic's own. If this agent had it for another topic, it leaves that one,
 * unless some other agent has linked it there too.
 */
export async function adoptPullRequest(
  tx: Transaction,
  topicId: string,
  agentId: string,
  cursor: ArtifactCursor,
): Promise<void> {
  const values = [topicId, cursor.id, agentId];
  await tx.query(
    `UPDATE topic_pull_requests own SET agent_id = other.agent_id FROM agent_forge_subscriptions other
     WHERE own.topic_id <> $1 AND own.cursor_id = $2 AND own.agent_id = $3
       AND other.topic_id = own.topic_id AND other.cursor_id = $2 AND other.agent_id <> $3 AND other.is_linked`,
    values,
  );
  await tx.query('DELETE FROM topic_pull_requests WHERE topic_id <> $1 AND cursor_id = $2 AND agent_id = $3', values);
  const { rowCount } = await tx.query(
    'INSERT INTO topic_pull_requests VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
    values,
  );
  await announcePullRequest(tx, topicId, cursor.snapshot.fields.address);
  const ending = rowCount === 1 && endingBetween(undefined, cursor.snapshot.fields.state);
  if (ending) await announceEnd(tx, topicId, cursor, ending);
}

export async function announcePullRequest(tx: Transaction, topicId: string, address: Address): Promise<void> {
  const originIds = await latestOriginIds(tx, topicId);
  const name = artifactName(codeProvider, address);
  await queueUpdate(tx, originIds, pullRequestLink(name, address.url));
  await queueUpdate(tx, originIds, pullRequestNews(address.url, name, address.url, 'Opened'));
}

/** Whether it is any topic's own. While the cursor is locked, it cannot become so. */
export function selectIsOwned(cursorId: string): Statement<boolean> {
  return anyRow('SELECT FROM topic_pull_requests WHERE cursor_id = $1', [cursorId]);
}

/**
 * Tells the topics that own the pull request how it stands, whether or not an agent listens. Returns those that have
 * updates or looks due, from this commit or from one whose answer was lost.
 */
export async function tellOwners(tx: Transaction, before: ArtifactCursor, after: ArtifactCursor): Promise<string[]> {
  const { rows } = await tx.query<{ topicId: string; hasDue: boolean; head: string | null }>(
    prepared(`SELECT topic_id AS "topicId", head_sha AS head, look_at IS NOT NULL OR EXISTS (
         SELECT FROM origins JOIN origin_updates ON session_id = origins.id
         WHERE origins.topic_id = own.topic_id AND state = 'due') AS "hasDue"
       FROM topic_pull_requests own WHERE cursor_id = $1 ORDER BY topic_id FOR NO KEY UPDATE`),
    [after.id],
  );
  if (rows.length === 0) return [];
  const ending = endingBetween(before.snapshot.fields.state, after.snapshot.fields.state);
  if (ending) for (const { topicId } of rows) await announceEnd(tx, topicId, after, ending);

  const hasNewHead = rows.some(({ head }) => head !== (after.snapshot.fields.head ?? null));
  if (hasNewHead) await noteHead(tx, after);
  const needsLook = hasNewHead || bearsOnMerge(before.snapshot, after.snapshot);
  if (needsLook) await askForLooks(tx, { cursorId: after.id });
  const told = await tellReadiness(tx, { cursorId: after.id });
  return rows
    .filter(({ hasDue, topicId }) => hasDue || ending || needsLook || told.includes(topicId))
    .map(({ topicId }) => topicId);
}

/** A pull request can close more than once. This shares a transaction with the change, so it needs no stable key. */
async function announceEnd(
  tx: Transaction,
  topicId: string,
  { provider, snapshot }: ArtifactCursor,
  ending: Ending,
): Promise<void> {
  const { address } = snapshot.fields;
  const news = pullRequestNews(randomUUID(), artifactName(provider, address), address.url, ending);
  await queueUpdate(tx, await latestOriginIds(tx, topicId), news);
}

/** Whether the agent opened or linked the pull request, or has it with a topic that it was handed. */
export async function isOwnPullRequest(db: Queryable, agentId: string, artifactId: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM forge_authored_artifacts WHERE provider = $3 AND artifact_id = $2 AND agent_id = $1
     UNION SELECT FROM forge_artifact_cursors cursor WHERE provider = $3 AND artifact_id = $2 AND (
       EXISTS (SELECT FROM topic_pull_requests WHERE cursor_id = cursor.id AND agent_id = $1)
       OR EXISTS (SELECT FROM agent_forge_subscriptions WHERE cursor_id = cursor.id AND agent_id = $1 AND is_linked))`,
    [agentId, artifactId, codeProvider],
  );
  return rowCount === 1;
}

/** The topic whose own pull request it is. Of several, the first that had it. */
export async function findTopicOfPullRequest(db: Queryable, artifactId: string): Promise<string | undefined> {
  const { rows } = await db.query<{ topicId: string }>(
    `SELECT topic_id AS "topicId" FROM topic_pull_requests own JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id
     WHERE provider = $1 AND artifact_id = $2 ORDER BY own.created_at LIMIT 1`,
    [codeProvider, artifactId],
  );
  return rows[0]?.topicId;
}
