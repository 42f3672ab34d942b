import type { Account } from '../accounts/account.js';
import { getAgent } from '../accounts/agents.js';
import { lockOwnTopic, lockTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { latestOfSql } from '../platform/postgres/pages.js';
import type { Member } from '../providers/container.js';
import { codeProvider } from '../providers/provider.js';
import { emptySnapshot } from '../providers/snapshot.js';
import type { Place } from '../providers/writer.js';
import { link } from './add-subscription.js';
import { findOwnerId } from './ownership.js';

/** SQL: a repository's newest registration, whose `checked_at` stands for them all. */
const newestIn = (repoId: string): string =>
  `registered_branches WHERE ${latestOfSql('repo_id', repoId, 'created_at')} LIMIT 1`;

export function registerBranch(
  db: Database,
  agent: Account,
  topicId: string,
  place: Place,
  branch: string,
): Promise<void> {
  return transaction(db, async (tx) => {
    await getAgent(tx, agent.id);
    await lockOwnTopic(tx, topicId, agent);
    const { rowCount } = await tx.query(
      `INSERT INTO registered_branches AS known (repo_id, branch, repo, topic_id, agent_id, checked_at)
       VALUES ($1, $2, $3, $4, $5, coalesce((SELECT checked_at FROM ${newestIn('$1')}), now()))
       ON CONFLICT (repo_id, branch) DO UPDATE SET repo = $3 WHERE known.topic_id = $4`,
      [place.id, branch, place.repo, topicId, agent.id],
    );
    if (rowCount === 0) throw new Refusal('conflict', 'branch: It is registered for another topic.');
  });
}

export async function isBranchOfTopic(
  db: Queryable,
  topicId: string,
  repoId: string,
  branch: string,
): Promise<boolean> {
  const query = 'SELECT FROM registered_branches WHERE topic_id = $1 AND repo_id = $2 AND branch = $3';
  return (await db.query(query, [topicId, repoId, branch])).rowCount === 1;
}

/** The latest in each repository. */
export async function listBranchesOfTopic(
  db: Queryable,
  topicId: string,
): Promise<{ repoId: string; repo: string; branch: string }[]> {
  const { rows } = await db.query<{ repoId: string; repo: string; branch: string }>(
    `SELECT DISTINCT ON (repo_id) repo_id AS "repoId", repo, branch FROM registered_branches
     WHERE topic_id = $1 ORDER BY repo_id, created_at DESC`,
    [topicId],
  );
  return rows;
}

/**
 * Links a pull request to the topic that registered its branch, unless it has an owner already.
 * Returns its cursor while the read that starts the subscription is still to be made.
 */
export async function linkByBranch(db: Database, repoId: string, member: Member): Promise<string | undefined> {
  const { artifactId, address, nodeId = null, branch, isOpen, description } = member;
  const findRegistration = async (queryable: Queryable) => {
    const { rows } = await queryable.query<{ topicId: string; agentId: string }>(
      `SELECT topic_id AS "topicId", agent_id AS "agentId" FROM registered_branches
       WHERE repo_id = $1 AND branch = $2 AND ($3 OR created_at < to_timestamp($4::float8 / 1000) + interval '1 minute')`,
      [repoId, branch, isOpen, description.at],
    );
    return rows[0];
  };
  const found = branch && (await findRegistration(db));
  if (!found) return undefined;

  return transaction(db, async (tx) => {
    // A hand-off may have passed it on while we waited.
    await lockTopic(tx, found.topicId);
    const registration = await findRegistration(tx);
    if (!registration) return undefined;
    const identity = {
      provider: codeProvider,
      scope: 'artifact',
      kind: 'pull_request',
      artifactId,
      repoId,
      nodeId,
    } as const;
    if (!(await findOwnerId(tx, identity))) {
      const target = { ...identity, repo: address.repo, number: address.number, snapshot: emptySnapshot(address) };
      await link(tx, registration.agentId, target, registration.topicId);
    }
    const { rows } = await tx.query<{ id: string }>(
      `SELECT cursor.id FROM forge_artifact_cursors cursor JOIN agent_forge_subscriptions ON cursor_id = cursor.id
       WHERE provider = $2 AND artifact_id = $1 AND (delivered_revision IS NULL OR wants_replay) LIMIT 1`,
      [artifactId, codeProvider],
    );
    return rows[0]?.id;
  });
}

export interface BranchedRepository {
  id: string;
  repo: string;
  checkedAt: Date;
}

export async function repositoriesWithBranches(db: Queryable): Promise<BranchedRepository[]> {
  const { rows } = await db.query<BranchedRepository>(
    // It steps from one repository to the next in the index, and so reads one branch of each.
    `WITH RECURSIVE repository (id) AS (
       SELECT min(repo_id) FROM registered_branches
       UNION SELECT (SELECT min(repo_id) FROM registered_branches WHERE repo_id > id) FROM repository)
     SELECT id, repo, checked_at AS "checkedAt" FROM repository, LATERAL (SELECT * FROM ${newestIn('id')}) newest
     ORDER BY checked_at`,
  );
  return rows;
}

export async function markBranchesChecked(db: Queryable, repoId: string): Promise<void> {
  await db.query(
    `UPDATE registered_branches SET checked_at = now() WHERE (repo_id, branch) = (SELECT repo_id, branch FROM ${newestIn('$1')})`,
    [repoId],
  );
}
