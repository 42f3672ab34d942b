import { existsSync } from 'node:fs';
import type { Topic, WorkRepo } from '../../client/index.js';
import {
  checkMerge,
  describeLeftovers,
  type Finding,
  followBase,
  followRemote,
  switchBranch,
  tipOf,
} from './catch-up.js';
import { endOfBranch } from './decisions.js';
import { fetchOnlyThat, type Sighting } from './fetch.js';
import { type Git, whyNot } from './git.js';
import { isOwnRepository } from './own-repository.js';
import { newRecord } from './record.js';
import { dropIfStalled } from './repository.js';
import type { Store } from './store.js';
import { chooseBranch, nextBranchName, readBranchName, type TopicBranch } from './topic-branch.js';
import { Worktree } from './worktree.js';

export interface Look {
  /** The runner's own, for the store's `fetchPath` and for other runners' worktrees. */
  git: Git;
  store: Store;
  seen: Sighting;
  topic: Topic;
  handle: string;
  repo: WorkRepo;
  /** `cold`: no agent is running. `busy`: it has work in the background. */
  agent: 'cold' | 'idle' | 'busy';
}

export interface Looked {
  /** The topic's branch, which the worktree may not be on. */
  branch: string;
  isOnBranch: boolean;
  findings: Finding[];
}

/** Makes the topic's worktree, or brings it up to date as far as that loses nothing. With no news, it runs no git. */
export async function look(request: Look): Promise<Looked> {
  const { git, store, seen, topic, repo, agent } = request;
  const { worktree, isNew } = store;
  const { directory, record } = worktree;
  const looking = {
    worktree,
    seen,
    mergedTips: repo.merged?.map(({ headSha }) => headSha) ?? [],
    isBusy: agent === 'busy',
  };

  const { name, from, why } = await currentBranch(request);
  const local = seen.branches.find((branch) => branch.name === name && !branch.remote);
  const remoteTip = tipOf(seen, name, 'remote');
  const start = local?.tip ?? remoteTip ?? tipOf(seen, from, 'local') ?? seen.baseTip;
  if (!local) record.startedAt[name] = start;

  const findings: Finding[] = [];
  let isOnBranch = !isNew && local?.worktree === directory;
  if (!isOnBranch) {
    // A sandboxed agent could name any directory as a worktree of its repository.
    const isShared = !isOwnRepository(directory);
    if (isShared && local?.worktree && local.worktree !== directory && existsSync(local.worktree))
      findings.push(await takeFrom(request, local));
    if (isNew) {
      await store.checkOut(name, local ? undefined : start);
      record.stage = 'made';
      worktree.save();
    } else {
      // A merged head tells what was pushed, and a person may have added to it since the last fetch.
      for (const tip of why ? looking.mergedTips : [])
        await whyNot(git(store.fetchPath, [...dropIfStalled, 'fetch', '--quiet', ...fetchOnlyThat, 'origin', tip]));
      findings.push(await switchBranch(looking, topic.id, { name, start, why }));
    }
    isOnBranch = isNew || findings.some(({ hasMoved }) => hasMoved);
  }
  if (isOnBranch && seen.failure === undefined) {
    if (remoteTip && remoteTip !== start) findings.push(await followRemote(looking, name, start, remoteTip));
    else if (remoteTip && record.pushed[name] !== remoteTip) await worktree.track(name, remoteTip);
    // Whether a person's branch keeps up with its base is their business.
    const isVisited = name === repo.pullRequest?.branch;
    if (!isVisited && record.baseTip !== seen.baseTip && start !== seen.baseTip)
      findings.push(await followBase(looking, name));
    for (const pull of repo.merged ?? [])
      if (!record.checkedMerges.includes(pull.number)) findings.push(await checkMerge(looking, name, pull));
    Object.assign(record, { baseTip: seen.baseTip, checkedMerges: repo.merged?.map(({ number }) => number) ?? [] });
    for (const branch of seen.branches) if (branch.remote) record.pushed[branch.name] = branch.tip;
  }
  if (isOnBranch && !isNew && agent === 'cold' && record.stage === 'ready')
    findings.push(await describeLeftovers(looking, name));
  return { branch: name, isOnBranch, findings };
}

/** A person's branch, for as long as the remote has it. Or else the topic's latest, or the next if that has ended. */
async function currentBranch({ store, seen, topic, handle, repo }: Look): Promise<TopicBranch & { why?: string }> {
  const { directory, record } = store.worktree;
  const visited = repo.pullRequest?.branch;
  if (visited && tipOf(seen, visited, 'remote')) return { name: visited };
  if (visited && seen.failure !== undefined) throw new Error(`Could not fetch ${visited}. ${seen.failure}`);
  const ownPath = directory.slice(directory.lastIndexOf(`/${handle}/worktrees/`)).toLowerCase();
  const isOurs = (worktree: string): boolean => worktree.toLowerCase().endsWith(ownPath);
  const latest = chooseBranch(topic, seen.branches, { handle, registered: repo.branch, isOurs });
  if (seen.failure !== undefined) return latest;

  const { name } = latest;
  const [localTip, remoteTip] = [tipOf(seen, name, 'local'), tipOf(seen, name, 'remote')];
  const hasCommits = localTip !== undefined && localTip !== record.startedAt[name];
  const mayBeDeleted = remoteTip === undefined && (hasCommits || name in record.pushed);
  const why = endOfBranch({
    round: readBranchName(topic.id, name)?.round ?? 1,
    localTip,
    remoteTip,
    startedAt: record.startedAt[name],
    pushedTips: mayBeDeleted ? (await store.refs.pushHistory(name)).tips : [],
    merged: repo.merged ?? [],
  });
  return why ? { name: nextBranchName(topic.id, name), why } : latest;
}

/** Another runner of this agent had the topic in this clone. Its worktree lets go of the branch, and keeps its files. */
async function takeFrom(
  { git }: Look,
  { worktree: directory, tip }: { worktree: string; tip: string },
): Promise<Finding> {
  const other = new Worktree(git, directory, newRecord('ready'));
  const hasChanges = await other.hasChanges();
  await other.run('update-ref', '--no-deref', 'HEAD', tip);
  return hasChanges
    ? {
        isNews: true,
        note: `You last worked on this in ${directory}, which has uncommitted files. Bring over any that you need.`,
      }
    : {};
}
