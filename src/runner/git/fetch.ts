import type { WorkRepo } from '../../client/index.js';
import type { Clone } from './clones.js';
import { type Git, ifGitFails, whyNot } from './git.js';
import { dropIfStalled, readDefaultBranch } from './repository.js';
import type { Store } from './store.js';
import { branchPatterns, type KnownBranch } from './topic-branch.js';

/** What the clone knows of one topic, just after a fetch. */
export interface Sighting {
  /** Why the fetch failed. The rest is then as old as the last one that did not. */
  failure?: string;
  base: string;
  baseTip: string;
  /** Where `origin/BASE` is, which the agent's own commands go by. */
  trackedBaseTip?: string;
  branches: (KnownBranch & { tip: string })[];
  /** The head of a pull request that the topic may only read. */
  visitedTip?: string;
}

export interface Place {
  clone: Clone;
  store: Pick<Store, 'fetchPath' | 'refs'>;
  topicId: string;
  handle: string;
  pullRequest?: WorkRepo['pullRequest'];
  /** The branch that the topic's is stacked on. */
  stackedOn?: string;
}

/**
 * Each topic fetches into refs of its own. So no lock is shared, and `origin/BRANCH`, which is the lease of a forced
 * push, moves only when the worktree has caught up with it.
 */
export function privateRefs({ topicId, handle }: Pick<Place, 'topicId' | 'handle'>): string {
  return `refs/doorsill/${handle}/${topicId}`;
}

/** Options of `git fetch` by which it touches only the refs that it is given. */
export const fetchOnlyThat = [
  '--refmap=',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
  '--no-auto-gc',
];

/** `online` is the same as `git`, with a time limit. */
export async function fetchTopic(git: Git, online: Git, place: Place): Promise<Sighting> {
  const { clone } = place;
  const path = place.store.fetchPath;
  const stacked = place.stackedOn === undefined ? undefined : await fetchAndList(git, online, place, place.stackedOn);
  if (stacked?.baseTip !== undefined && stacked.failure === undefined) return { ...stacked, baseTip: stacked.baseTip };
  // It is deleted once it is merged, and the default branch then has its work.
  if (
    stacked?.failure !== undefined &&
    (await online(path, ['ls-remote', 'origin', `refs/heads/${stacked.base}`])) !== ''
  )
    throw new Error(`Could not fetch ${stacked.base} of ${clone.name}. ${stacked.failure}`);

  let { base } = clone;
  let seen = base === undefined ? undefined : await fetchAndList(git, online, place, base);
  if (!seen || seen.failure !== undefined || seen.headTip !== seen.baseTip) {
    // The default branch is not known yet, or has changed.
    const asking = readDefaultBranch(online, path);
    const current = await asking.catch(ifGitFails(undefined));
    base = current ?? base ?? (await lastKnownBase(git, path));
    if (base === undefined)
      throw new Error(
        `${clone.name} has no default branch that can be read. ${(await whyNot(asking)) ?? 'Push a first commit to it.'}`,
      );
    if (!seen || base !== seen.base) seen = await fetchAndList(git, online, place, base);
    clone.base = base;
  }
  const baseTip = seen.baseTip ?? seen.trackedBaseTip;
  if (baseTip === undefined) throw new Error(`Could not fetch ${seen.base} of ${clone.name}. ${seen.failure}`);
  return { ...seen, baseTip };
}

async function lastKnownBase(git: Git, path: string): Promise<string | undefined> {
  const ref = await git(path, ['symbolic-ref', 'refs/remotes/origin/HEAD']).catch(ifGitFails(undefined));
  return ref?.replace('refs/remotes/origin/', '');
}

async function fetchAndList(
  git: Git,
  online: Git,
  place: Place,
  base: string,
): Promise<Omit<Sighting, 'baseTip'> & { baseTip?: string; headTip?: string }> {
  const { store, topicId, handle, pullRequest } = place;
  const own = privateRefs(place);
  // As a pattern, since a fetch fails whole for a name that is gone.
  const patterns = [...branchPatterns(topicId, handle), ...(pullRequest?.branch ? [`${pullRequest.branch}*`] : [])];
  const refspecs = [
    `+HEAD:${own}/head`,
    `+refs/heads/${base}:${own}/base`,
    ...patterns.map((name) => `+refs/heads/${name}:${own}/heads/${name}`),
    ...(pullRequest?.branch === null ? [`+refs/pull/${pullRequest.number}/hea*:${own}/pull/hea*`] : []),
  ];
  const list = (wanted: string[]): string[] => [
    'for-each-ref',
    '--format=%(objectname) %(refname) %(worktreepath)',
    ...wanted,
  ];
  const local = [
    `refs/remotes/origin/${base}`,
    ...['refs/heads', 'refs/remotes/origin'].flatMap((prefix) => patterns.map((name) => `${prefix}/${name}`)),
  ];
  // A repository of the topic's own is read meanwhile, since the fetch does not touch it.
  const isApart = store.refs.directory !== store.fetchPath;
  const [failure, apart] = await Promise.all([
    whyNot(
      online(store.fetchPath, [
        ...dropIfStalled,
        'fetch',
        '--quiet',
        '--prune',
        ...fetchOnlyThat,
        'origin',
        ...refspecs,
      ]),
    ),
    isApart ? store.refs.run(...list(local)) : '',
  ]);
  const listed = `${await git(store.fetchPath, list(isApart ? [own] : [own, ...local]))}\n${apart}`;
  const refs = Array.from(listed.matchAll(/^(\w+) (\S+) ?(.*)$/gm), ([, tip = '', ref = '', worktree = '']) => ({
    tip,
    ref,
    worktree,
  }));
  const tipOf = (wantedRef: string): string | undefined => refs.find(({ ref }) => ref === wantedRef)?.tip;
  const branches = refs.flatMap(({ ref, ...rest }) => {
    const short = ref.replace(own, 'refs').replace(/^refs\/(heads|remotes\/origin)\//, '');
    const name = /^doorsill\/[^/]+$/.test(short) || short === pullRequest?.branch ? short : undefined;
    // With no fetch, the clone's own idea of the remote is better than none.
    const isOutdone = failure === undefined && ref.startsWith('refs/remotes/');
    return name === undefined || isOutdone ? [] : { name, remote: !ref.startsWith('refs/heads/'), ...rest };
  });
  const tips = {
    headTip: tipOf(`${own}/head`),
    baseTip: tipOf(`${own}/base`),
    visitedTip: tipOf(`${own}/pull/head`),
    trackedBaseTip: tipOf(`refs/remotes/origin/${base}`),
  };
  return { failure, base, ...tips, branches };
}
