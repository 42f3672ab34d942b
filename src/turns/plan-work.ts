import { type Account, speaksForPersonSql } from '../accounts/account.js';
import { keepTopicWith, keptElsewhereSql, listLiveRunners } from '../accounts/runners.js';
import { usedReposSql } from '../conversations/topic-work.js';
import type { ServedTopic } from '../conversations/topics.js';
import { type Visit, visitSql } from '../conversations/visits.js';
import type { Transaction } from '../platform/postgres/database.js';
import { onlyRow, run, type Statement } from '../platform/postgres/statement.js';
import { isSameRepo } from '../platform/shared/repositories.js';
import { anyPublicOriginSql } from '../status/audience.js';
import { type RepositoryQuestion, takeRepositoryAnswer } from './ask-repository.js';
import { type StackedBase, stackedBaseSql } from './stacked-base.js';
import { canServe, decideRepos, type RepoFacts, type WorkPlan, type WorkRepo } from './work.js';

export interface Taker {
  agent: Account;
  runnerId?: string;
}

export interface WorkRow extends Omit<RepoFacts, 'isGuest' | 'isTakeover'> {
  profile: string | null;
  profiles: string[] | null;
  /** The runner that the topic is with. */
  keeper: string | null;
  isKeptElsewhere: boolean | null;
  previousTurnId: string | null;
  branches: { repo: string; branch: string }[];
  merged: { repo: string; number: number; headSha: string }[];
  visit: Visit | null;
  isPublic: boolean;
  isEpic: boolean;
  stack: StackedBase | null;
}

/**
 * Plans the agent's next turn in a locked topic, and keeps the topic with this runner. `elsewhere`: it is for another
 * runner. A `RepositoryQuestion` has to be put to a person first.
 */
export async function planWork(
  tx: Transaction,
  { topic, workRow: row }: { topic: ServedTopic; workRow: WorkRow },
  taker: Taker,
): Promise<WorkPlan | RepositoryQuestion | 'elsewhere'> {
  const { agent, runnerId } = taker;
  if (row.isKeptElsewhere) return 'elsewhere';
  const isGuest = topic.agentId !== agent.id;
  const decision = decideRepos({ ...row, isGuest, isTakeover: row.keeper !== null && row.keeper !== runnerId });
  if (decision === 'ask') {
    const question = await takeRepositoryAnswer(tx, { topic, served: row.served ?? [], limits: row.limits });
    return question ?? planWork(tx, { topic, workRow: await run(tx, selectWorkRow(topic.id, taker)) }, taker);
  }

  const { barred } = decision;
  // A fork's code is a stranger's, so it gets no other repository beside it.
  const fork = row.visit?.isFromFork ? row.visit.repo : undefined;
  const repos = decision.repos.filter((name) => !fork || isSameRepo(name, fork));
  // A profile is for the topic's own agent. Another's runner may have no such thing.
  const profile = isGuest ? null : row.profile;
  if (runnerId) {
    const isFit = canServe({ repos: row.served, profiles: row.profiles }, repos, profile);
    const fitter = isFit
      ? undefined
      : (await listLiveRunners(tx, agent.id)).find((one) => canServe(one, repos, profile));
    // One that lacks something only says so, and does not get to keep the topic. One with no repositories needs none.
    const keeper = fitter?.id ?? (isFit || row.served?.length === 0 ? runnerId : undefined);
    const isKept = keeper === row.keeper && repos.join() === row.used?.join();
    if (keeper && !isKept) await keepTopicWith(tx, { agentId: agent.id, topicId: topic.id, runnerId: keeper }, repos);
    if (fitter) return 'elsewhere';
  }
  const work = {
    repos: repos.map((name) => workRepo(name, row)),
    ...(profile && { profile }),
    ...(row.isPublic && { isPublic: true as const }),
    ...(row.isEpic && { isEpic: true as const }),
  };
  return { work, barred, previousTurnId: row.previousTurnId };
}

function workRepo(name: string, { branches, merged, visit, stack }: WorkRow): WorkRepo {
  const branch = branches.findLast(({ repo }) => isSameRepo(repo, name))?.branch;
  const pulls = merged.filter(({ repo }) => isSameRepo(repo, name)).map(({ number, headSha }) => ({ number, headSha }));
  const base = stack && isSameRepo(stack.repo, name) && stack.branch;
  const known = { name, ...(branch && { branch }), ...(base && { base }), ...(pulls.length > 0 && { merged: pulls }) };
  if (!visit || !isSameRepo(visit.repo, name)) return known;
  const { repo: _repo, repoId: _repoId, ...pullRequest } = visit;
  return { ...known, pullRequest };
}

export function selectWorkRow(topicId: string, { agent, runnerId }: Taker): Statement<WorkRow> {
  return onlyRow<WorkRow>(
    `SELECT topics.repos AS chosen, ${usedReposSql('$2', '$1')} AS used, profile, runners.repos AS served, profiles,
       (SELECT limits FROM agents WHERE id = $2), ${keptElsewhereSql('$2', '$1', '$3')} > now() AS "isKeptElsewhere",
       (SELECT runner_id FROM topic_runners WHERE topic_id = $1 AND agent_id = $2) AS keeper,
       runners.repos IS NOT NULL AND EXISTS (SELECT FROM messages JOIN accounts ON accounts.id = author_id
         WHERE topic_id = $1 AND ${speaksForPersonSql}) AS "hasPerson",
       (SELECT id FROM turns WHERE topic_id = $1 AND agent_id = $2 AND state <> 'open' ORDER BY started_at DESC LIMIT 1) AS "previousTurnId",
       (SELECT coalesce(json_agg(json_build_object('repo', repo, 'branch', branch) ORDER BY created_at), '[]')
         FROM registered_branches WHERE topic_id = $1) AS branches,
       (SELECT coalesce(json_agg(json_build_object('repo', repo, 'number', number, 'headSha', snapshot #>> '{fields,head}')), '[]')
         FROM topic_pull_requests JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id
         WHERE topic_id = $1 AND snapshot #>> '{fields,state,state}' = 'merged' AND snapshot -> 'fields' ? 'head') AS merged,
       ${visitSql('$1')} AS visit, ${stackedBaseSql('$1')} AS stack,
       EXISTS (SELECT FROM issue_graphs WHERE topic_id = $1 AND state = 'running') AS "isEpic",
       ${anyPublicOriginSql('topic_id = $1')} AS "isPublic"
     FROM topics LEFT JOIN runners ON runners.agent_id = $2 AND runners.id = $3 WHERE topics.id = $1`,
    [topicId, agent.id, runnerId],
  );
}
