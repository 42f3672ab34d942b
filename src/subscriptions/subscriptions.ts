import { findLimits } from '../accounts/agents.js';
import { isAllowed } from '../accounts/limits.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { allRows, known, mapResult, type Statement } from '../platform/postgres/statement.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { providers } from '../providers/provider.js';
import type { Cursor, Target } from '../providers/reader.js';
import { currentOf } from './current.js';
import { setShadows } from './interests.js';
import { type Subscription, targetName } from './subscription.js';

/** What is already in the inbox stays there. The last subscriber takes the cursor with it, unless a topic owns it. */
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
    const cursorId = rows[0]?.cursorId ?? '';
    await setShadows(tx, agentId, cursorId, []);
    await tx.query(
      `DELETE FROM forge_artifact_cursors WHERE id = $1
         AND NOT EXISTS (SELECT FROM agent_forge_subscriptions WHERE cursor_id = $1)
         AND NOT EXISTS (SELECT FROM topic_pull_requests WHERE cursor_id = $1)`,
      [cursorId],
    );
  });
}

export async function getSubscription(db: Queryable, agentId: string, id: string): Promise<Subscription> {
  const [subscription] = (await listSubscriptions(db, agentId, { id })).items;
  if (!subscription) throw noSuchSubscription(id);
  return subscription;
}

/** Oldest first. */
export async function listSubscriptions(
  db: Queryable,
  agentId: string,
  { id, topicId, offset, ...page }: PageRequest & { id?: string; topicId?: string; offset?: number },
): Promise<Page<Subscription>> {
  const found = await readPage<SubscriptionRow>(
    db,
    { by: ['created_at', 'subscription.id'] },
    page,
    [agentId, id, topicId, offset],
    ({ key, rest }) => `SELECT ${key}, ${subscriptionColumns} FROM ${withCursors}
     WHERE agent_id = $1 AND ($2::uuid IS NULL OR subscription.id = $2) AND ($3::uuid IS NULL OR topic_id = $3) ${rest} OFFSET $4`,
  );
  const limits = await findLimits(db, agentId);
  return mapPage(found, (row) => ({
    ...asSubscription(row),
    ...(!isAllowed(limits, row.provider, row.repo) && { current: {} }),
  }));
}

type SubscriptionRow = Cursor & Pick<Subscription, 'topicId' | 'deliveredRevision'>;

export const subscriptionColumns = `subscription.id, provider, scope, kind, artifact_id AS "artifactId", repo, number,
  snapshot, revision, topic_id AS "topicId", delivered_revision AS "deliveredRevision"`;

export function asSubscription(row: SubscriptionRow): Subscription {
  const { id, provider, scope, kind, repo, topicId, revision, deliveredRevision } = row;
  const particulars =
    row.scope === 'artifact'
      ? { number: row.number, current: currentOf(row.snapshot) }
      : { project: providers[provider].container === 'project' ? row.artifactId : undefined, current: {} };
  return { id, provider, scope, kind, repo, topicId, revision, deliveredRevision, ...particulars };
}

export interface SubscriptionLabel {
  id: string;
  provider: Target['provider'];
  name: string;
  agent: string;
}

/** Those of them that still exist, as the Temporal UI names them. */
export function selectSubscriptionLabels(ids: string[]): Statement<SubscriptionLabel[]> {
  return ids.length > 0 ? selectLabelsWhere('subscription.id = ANY ($1)', [ids]) : known([]);
}

export function selectLabelsWhere(condition: string, values: unknown[]): Statement<SubscriptionLabel[]> {
  const labelled = allRows<Cursor & { agent: string }>(
    `SELECT subscription.id, provider, cursor.kind, artifact_id AS "artifactId", repo, number, handle AS agent
     FROM ${withCursors} JOIN accounts ON accounts.id = agent_id WHERE ${condition}`,
    values,
  );
  return mapResult(labelled, (rows) =>
    rows.map((row) => ({ id: row.id, provider: row.provider, name: targetName(row), agent: row.agent })),
  );
}

export const withCursors =
  'agent_forge_subscriptions subscription JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id';

/** Another agent's subscription looks the same as one that does not exist. */
export function noSuchSubscription(id: string): Refusal {
  return new Refusal('not-found', `You have no subscription ${id}.`);
}
