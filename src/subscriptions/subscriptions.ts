import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { currentOf } from './current.js';
import { isAllowed } from '../accounts/limits.js';
import type { Cursor, Target } from '../providers/reader.js';
import { type Subscription, targetName } from './subscription.js';
import { findLimits, getAgent } from '../accounts/agents.js';
import { type Database, type Queryable, theRow, transaction, type Transaction } from '../platform/postgres/database.js';
import { claimOwnership } from './ownership.js';
import { announcePullRequest } from '../turns/announce-turn.js';
import { getOrCreateTopic, lockOwnTopic } from '../conversations/topics.js';
import { getOrCreateCursor } from './cursors.js';

interface Added {
  id: string;
  cursorId: string;
  created: boolean;
}

/** Subscribing twice returns the same one, which keeps its topic. */
export function addSubscription(
  db: Database,
  agent: Account,
  target: Target,
  { topicId, linked }: { topicId?: string; linked?: boolean },
): Promise<Added> {
  return transaction(db, async (tx) => {
    if (topicId) await lockOwnTopic(tx, topicId, agent);
    const { rows } = await tx.query<{ topicId: string }>(
      `SELECT topic_id AS "topicId" FROM ${withCursors}
       WHERE agent_id = $1 AND (provider, artifact_id, scope, kind) = ($2, $3, $4, $5)`,
      [agent.id, target.provider, target.artifactId, target.scope, target.kind],
    );
    const into =
      rows[0]?.topicId ??
      topicId ??
      (await getOrCreateTopic(tx, (await getAgent(tx, agent.id)).homeChannelId, targetName(target)));
    return insertSubscription(tx, agent.id, target, { topicId: into, linked });
  });
}

export async function insertSubscription(
  tx: Transaction,
  agentId: string,
  target: Target,
  { topicId, linked = false }: { topicId: string; linked?: boolean },
): Promise<Added> {
  const cursorId = await getOrCreateCursor(tx, target);
  const result = await tx.query<{ id: string; created: boolean }>(
    `INSERT INTO agent_forge_subscriptions AS known (agent_id, cursor_id, topic_id, is_linked) VALUES ($1, $2, $3, $4)
     ON CONFLICT (cursor_id, agent_id) DO UPDATE SET is_linked = known.is_linked OR $4 RETURNING id, xmax = 0 AS created`,
    [agentId, cursorId, topicId, linked],
  );
  if (linked) await claimOwnership(tx, target, agentId);
  if (linked && target.scope === 'artifact' && target.kind === 'pull_request') {
    await announcePullRequest(tx, topicId, target.snapshot.fields.address);
  }
  return { ...theRow(result), cursorId };
}

/** What is already in the inbox stays there. The last subscriber takes the cursor with it. */
export function removeSubscription(db: Database, agentId: string, id: string): Promise<void> {
  return transaction(db, async (tx) => {
    const { rows } = await tx.query<{ cursorId: string }>(
      `SELECT cursor_id AS "cursorId" FROM ${withCursors} WHERE subscription.id = $1 AND agent_id = $2 FOR UPDATE OF cursor`,
      [id, agentId],
    );
    const removed = await tx.query('DELETE FROM agent_forge_subscriptions WHERE id = $1 AND agent_id = $2', [
      id,
      agentId,
    ]);
    if (removed.rowCount === 0) throw noSuchSubscription(id);
    await tx.query(
      'DELETE FROM forge_artifact_cursors WHERE id = $1 AND NOT EXISTS (SELECT FROM agent_forge_subscriptions WHERE cursor_id = $1)',
      [rows[0]?.cursorId],
    );
  });
}

export async function getSubscription(db: Queryable, agentId: string, id: string): Promise<Subscription> {
  const [subscription] = await listSubscriptions(db, agentId, id);
  if (!subscription) throw noSuchSubscription(id);
  return subscription;
}

export async function listSubscriptions(db: Queryable, agentId: string, onlyId?: string): Promise<Subscription[]> {
  const { rows } = await db.query<SubscriptionRow>(
    `SELECT ${subscriptionColumns}
     FROM ${withCursors} WHERE agent_id = $1 AND subscription.id = coalesce($2, subscription.id) ORDER BY created_at`,
    [agentId, onlyId],
  );
  const limits = await findLimits(db, agentId);
  return rows
    .map(asSubscription)
    .map((one) => (isAllowed(limits, one.provider, one.repo) ? one : { ...one, current: {} }));
}

type SubscriptionRow = Cursor & Pick<Subscription, 'topicId' | 'deliveredRevision'>;

export const subscriptionColumns = `subscription.id, provider, scope, kind, artifact_id AS "artifactId", repo, number,
  snapshot, revision, topic_id AS "topicId", delivered_revision AS "deliveredRevision"`;

export function asSubscription(row: SubscriptionRow): Subscription {
  const { id, provider, scope, kind, repo, topicId, revision, deliveredRevision } = row;
  const particulars =
    row.scope === 'artifact'
      ? { number: row.number, current: currentOf(row.snapshot) }
      : { project: provider === 'linear' ? row.artifactId : undefined, current: {} };
  return { id, provider, scope, kind, repo, topicId, revision, deliveredRevision, ...particulars };
}

export interface SubscriptionLabel {
  id: string;
  provider: Target['provider'];
  name: string;
  agent: string;
}

/** Those of them that still exist, as the Temporal UI names them. */
export async function labelSubscriptions(db: Queryable, ids: string[]): Promise<SubscriptionLabel[]> {
  const { rows } = await db.query<Cursor & { agent: string }>(
    `SELECT subscription.id, provider, cursor.kind, artifact_id AS "artifactId", repo, number, handle AS agent
     FROM ${withCursors} JOIN accounts ON accounts.id = agent_id WHERE subscription.id = ANY ($1)`,
    [ids],
  );
  return rows.map((row) => ({ id: row.id, provider: row.provider, name: targetName(row), agent: row.agent }));
}

export const withCursors =
  'agent_forge_subscriptions subscription JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id';

/** Another agent's subscription looks the same as one that does not exist. */
function noSuchSubscription(id: string): Refusal {
  return new Refusal('not-found', `You have no subscription ${id}.`);
}
