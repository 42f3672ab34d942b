// Which repositories a topic token opens at the git gateway.

import type { Account } from '../../accounts/account.js';
import { isAllowed, type Limits, refuseUnlessAllowed } from '../../accounts/limits.js';
import { usedReposSql } from '../../conversations/topic-work.js';
import { findVisit } from '../../conversations/visits.js';
import { ifRefused, Refusal } from '../../platform/failures.js';
import { prepared, type Queryable, theRow } from '../../platform/postgres/database.js';
import { distinctRepos, isSameRepo } from '../../platform/shared/repositories.js';
import type { GitHost, GitOperation, GitRemote } from '../../providers/git-host.js';
import { codeProvider } from '../../providers/provider.js';
import type { Place } from '../../providers/writer.js';
import type { PushRights } from './push.js';

/** One topic's way to one repository. */
export interface Reach {
  agent: Account;
  topicId: string;
  repo: string;
  remote: GitRemote;
  /** Undefined for a public submodule that is read with no credential. */
  place?: Place;
}

/** How many repositories' lists of submodules are read for one request. */
const mostSearched = 200;

/** A topic reads its own repositories and their submodules, and writes only to the former. */
export async function reachRepository(
  db: Queryable,
  host: GitHost,
  agent: Account,
  { repo, operation }: { repo: string; operation: GitOperation },
): Promise<Reach> {
  const topicId = agent.onlyTopicId;
  if (!topicId)
    throw new Refusal('forbidden', 'The git gateway takes only a topic token, from POST /api/v1/topics/ID/token.');
  const { limits, repos } = await readTopicRepos(db, agent.id, topicId);
  const mayUse = (name: string): boolean => isAllowed(limits, codeProvider, name);
  refuseUnlessAllowed(limits, { provider: codeProvider, repo });

  const own = repos.filter(mayUse);
  const isOwn = own.some((name) => isSameRepo(name, repo));
  const found = isOwn || operation === 'write' ? undefined : await findSubmodule(host, own, repo, mayUse);
  if (isOwn) await host.confirmOpen(repo);
  else if (!found) {
    const reads = operation === 'read' ? ', and the submodules that their default branches name' : '';
    throw new Refusal(
      'forbidden',
      `${repo} is not one of this topic's repositories. It has ${own.join(', ') || 'none'}${reads}.`,
    );
  }

  const place = isOwn ? await host.locate(repo, operation) : found?.isVouchedFor && (await findInstalled(host, repo));
  if (!place) return { agent, topicId, repo, remote: host.publicRemote(repo) };
  // A former name can lead to a repository that is not allowed.
  refuseUnlessAllowed(limits, place);
  return { agent, topicId, repo: place.repo, place, remote: host.remote(place, operation) };
}

export async function readPushRights(db: Queryable, { topicId, place }: Reach): Promise<PushRights> {
  const { rows } = await db.query<{ branch: string }>(
    'SELECT branch FROM registered_branches WHERE topic_id = $1 AND repo_id = $2 ORDER BY created_at',
    [topicId, place?.id],
  );
  const visit = await findVisit(db, topicId);
  const own = { branches: rows.map(({ branch }) => branch), defaultBranch: place?.defaultBranch };
  return visit && (visit.isFromFork || visit.repoId === place?.id) ? { ...own, visit } : own;
}

/** Those that were chosen for it, and those of its latest turn, which may still be running. */
async function readTopicRepos(
  db: Queryable,
  agentId: string,
  topicId: string,
): Promise<{ limits: Limits; repos: string[] }> {
  const { limits, repos } = theRow(
    await db.query<{ limits: Limits; repos: string[] | null }>(
      prepared(`SELECT (SELECT limits FROM agents WHERE id = $1), repos || ${usedReposSql('$1', '$2')} AS repos
       FROM topics WHERE id = $2`),
      [agentId, topicId],
    ),
  );
  return { limits, repos: distinctRepos(repos ?? []) };
}

function findInstalled(host: GitHost, repo: string): Promise<Place | undefined> {
  return host.locate(repo, 'read').catch(ifRefused(undefined));
}

/**
 * Only default branches count, since the agent can write any `.gitmodules` on its own. A stranger's repository
 * cannot vouch for one of the team's, so what only a stranger's names is read with no credential.
 */
async function findSubmodule(
  host: GitHost,
  own: string[],
  wanted: string,
  mayUse: (repo: string) => boolean,
): Promise<{ isVouchedFor: boolean } | undefined> {
  const seen = new Set(own.map((repo) => repo.toLowerCase()));
  const queue: { repo: string; root: string; isVouchedFor: boolean }[] = [];
  for (const repo of own)
    if (await host.confirmOpen(repo).then(() => true, ifRefused(false)))
      queue.push({ repo, root: repo, isVouchedFor: true });

  let found: { isVouchedFor: boolean } | undefined;
  for (const { repo, root, ...parent } of queue) {
    const isVouchedFor = parent.isVouchedFor && (await findInstalled(host, repo)) !== undefined;
    for (const name of await host.submodulesOf(repo, isVouchedFor ? repo : root)) {
      if (isSameRepo(name, wanted)) found = { isVouchedFor };
      if (found?.isVouchedFor) return found;
      if (seen.has(name.toLowerCase()) || !mayUse(name) || queue.length >= mostSearched) continue;
      seen.add(name.toLowerCase());
      queue.push({ repo: name, root, isVouchedFor });
    }
  }
  return found;
}
