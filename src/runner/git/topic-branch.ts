import type { Topic } from '../../client/index.js';

// Names a topic's branches, and decides which one it is on.

export interface KnownBranch {
  name: string;
  remote: boolean;
  /** Where it is checked out, or blank. */
  worktree: string;
}

export interface TopicBranch {
  name: string;
  /** The local branch of another agent that this one's starts from, if it is new. */
  from?: string;
}

type Named = Pick<Topic, 'id' | 'name'>;

/** Only `a-z`, digits and dashes, whatever the topic is called. */
export function branchNameOf({ id, name }: Named): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = words?.join('-').slice(0, 40).replace(/-$/, '') ?? 'topic';
  return `doorsill/${slug}-${id.slice(0, 8)}`;
}

/** The names that one agent's branches of a topic can have, as git's patterns. */
export function branchPatterns(topicId: string, handle: string): string[] {
  return [`doorsill/*-${topicId.slice(0, 8)}`, `doorsill/*-${topicId.slice(0, 8)}-${handle}`];
}

/** A topic's first branch is `doorsill/SLUG-ID`, and the one after its merge `doorsill/SLUG.2-ID`. */
export function readBranchName(topicId: string, name: string): { slug: string; round: number } | undefined {
  const form = new RegExp(`^doorsill/([a-z0-9-]+)(?:\\.(\\d{1,6}))?-${topicId.slice(0, 8)}(?:-[\\w-]+)?$`);
  const [, slug, round = '1'] = form.exec(name) ?? [];
  return slug === undefined ? undefined : { slug, round: Number(round) };
}

export function nextBranchName(topicId: string, name: string): string {
  const { slug = 'topic', round = 1 } = readBranchName(topicId, name) ?? {};
  return sharedName(topicId, slug, round + 1);
}

function sharedName(topicId: string, slug: string, round: number): string {
  return `doorsill/${slug}${round > 1 ? `.${round}` : ''}-${topicId.slice(0, 8)}`;
}

/**
 * The latest of the topic's branches. They are known by its ID, so they outlast a change of name, and another runner
 * finds them. `isOurs` says whether a worktree is this agent's for this topic, on any runner.
 */
export function chooseBranch(
  topic: Named,
  known: KnownBranch[],
  { handle, registered, isOurs }: { handle: string; registered?: string; isOurs: (worktree: string) => boolean },
): TopicBranch {
  const [latest] = [...known.map(({ name }) => name), registered ?? '']
    .flatMap((name) => readBranchName(topic.id, name) ?? [])
    .sort((a, b) => b.round - a.round);
  const shared = latest ? sharedName(topic.id, latest.slug, latest.round) : branchNameOf(topic);
  const own = `${shared}-${handle}`;
  const local = known.find(({ name, remote }) => name === shared && !remote);
  // Two worktrees on one branch undo each other's commits, so a second agent in this clone branches from the first.
  const isTaken = local !== undefined && local.worktree !== '' && !isOurs(local.worktree);
  return isTaken || known.some(({ name }) => name === own) ? { name: own, from: local?.name } : { name: shared };
}
