// Someone else's open pull request, on which a topic was asked to work.

import { type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import type { VisitedPullRequest } from '../providers/origin-event.js';

export type Visit = VisitedPullRequest & { repoId: string; repo: string };

/** SQL: a topic's `Visit`, or null. */
export function visitSql(topicId: string): string {
  return `(SELECT json_build_object('repoId', repo_id, 'repo', repo, 'number', number, 'base', base, 'branch', branch,
    'isFromFork', is_from_fork) FROM visited_pull_requests WHERE topic_id = ${topicId})`;
}

export async function findVisit(db: Queryable, topicId: string): Promise<Visit | null> {
  return theRow(await db.query<{ visit: Visit | null }>(`SELECT ${visitSql('$1')} AS visit`, [topicId])).visit;
}

/** With none, the pull request has ended, and the topic goes on with a branch of its own. */
export async function setVisit(tx: Transaction, topicId: string, visit: Visit | undefined): Promise<void> {
  await tx.query('DELETE FROM visited_pull_requests WHERE topic_id = $1', [topicId]);
  if (!visit) return;
  const { repoId, repo, number, base, branch, isFromFork } = visit;
  await tx.query('INSERT INTO visited_pull_requests VALUES ($1, $2, $3, $4, $5, $6, $7)', [
    topicId,
    repoId,
    repo,
    number,
    base,
    branch,
    isFromFork,
  ]);
}
