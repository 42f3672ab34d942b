// A topic's repositories and profile.

import type { Caller } from '../accounts/account.js';
import { findLimits } from '../accounts/agents.js';
import { isAllowed } from '../accounts/limits.js';
import { Refusal } from '../platform/failures.js';
import { prepared, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { distinctRepos } from '../platform/shared/repositories.js';
import { codeProvider } from '../providers/provider.js';
import type { TopicWork, WorkChoice } from './topic.js';
import type { ServedTopic } from './topics.js';

/** SQL: the repositories in which the agent has worked on the topic. Null if it never has. */
export function usedReposSql(agentId: string, topicId: string): string {
  return `coalesce((SELECT repos FROM topic_runners WHERE topic_id = ${topicId} AND agent_id = ${agentId}),
    (SELECT array_agg(repo ORDER BY created_at) FROM (
      SELECT repo, min(created_at) AS created_at FROM registered_branches
      WHERE topic_id = ${topicId} AND agent_id = ${agentId} GROUP BY repo) registered))`;
}

/** SQL over `topics` and `channels`: the columns of a `TopicWork`. */
export const topicWorkColumns = `coalesce(topics.repos, ${usedReposSql('channels.agent_id', 'topics.id')}, '{}') AS repos,
  repos_reason AS "reposReason", profile, profile_reason AS "profileReason"`;

export async function readTopicWork(db: Queryable, topicId: string): Promise<TopicWork> {
  const query = `SELECT ${topicWorkColumns} FROM topics JOIN channels ON channels.id = channel_id WHERE topics.id = $1`;
  return theRow(await db.query<TopicWork>(query, [topicId]));
}

/** Lock the topic first. A question about its repository is then moot. */
export async function setTopicWork(tx: Transaction, topicId: string, { repos, profile }: WorkChoice): Promise<void> {
  if (profile)
    await tx.query('UPDATE topics SET profile = $2, profile_reason = $3 WHERE id = $1', [
      topicId,
      profile.value,
      profile.reason,
    ]);
  if (!repos) return;
  await tx.query('UPDATE topics SET repos = $2, repos_reason = $3 WHERE id = $1', [
    topicId,
    distinctRepos(repos.value),
    repos.reason,
  ]);
  await closeRepositoryAsk(tx, topicId);
}

/** The next turn then goes by whatever has been said or set since, or asks again. */
export async function closeRepositoryAsk(tx: Transaction, topicId: string): Promise<void> {
  await tx.query(
    prepared(`UPDATE asks SET state = 'abandoned' WHERE topic_id = $1 AND chooses_repository AND state = 'open'`),
    [topicId],
  );
}

/** A person's choice, in a locked topic. It is refused past the limits of the topic's agent. */
export async function chooseWork(
  tx: Transaction,
  topic: ServedTopic,
  by: Caller,
  { repos, profile }: { repos?: string[]; profile?: string | null },
): Promise<void> {
  const limits = repos ? await findLimits(tx, topic.agentId) : null;
  const barred = repos?.find((repo) => !isAllowed(limits, codeProvider, repo));
  if (barred)
    throw new Refusal('forbidden', `repos: An admin has set limits for @${topic.agent} that leave out ${barred}.`);
  const who = by === 'admin' ? 'An admin' : `@${by.handle}`;
  await setTopicWork(tx, topic.id, {
    repos: repos && { value: repos, reason: `${who} chose ${repos.join(', ') || 'to have no repository'}.` },
    profile:
      profile === undefined
        ? undefined
        : { value: profile, reason: `${who} chose ${profile ? `the profile ${profile}` : 'to have no profile'}.` },
  });
}
