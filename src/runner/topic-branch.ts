import type { Topic } from '../client/index.js';

export interface KnownBranch {
  name: string;
  remote: boolean;
  /** Where it is checked out, or blank. */
  worktree: string;
}

export interface TopicBranch {
  name: string;
  /** The ref to make it from, if this clone does not have it yet. */
  from?: string;
}

/** Only `a-z`, digits and dashes, whatever the topic is called. */
export function branchNameOf({ id, name }: Pick<Topic, 'id' | 'name'>): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = words?.join('-').slice(0, 40).replace(/-$/, '') ?? 'topic';
  return `doorsill/${slug}-${id.slice(0, 8)}`;
}

/** A topic's branch is known by its ID, so it outlasts a change of name, and another runner finds it. */
export function chooseBranch(
  topic: Pick<Topic, 'id' | 'name'>,
  known: KnownBranch[],
  { worktree, handle, base }: { worktree: string; handle: string; base: string },
): TopicBranch {
  const pattern = new RegExp(`^doorsill/[a-z0-9-]+-${topic.id.slice(0, 8)}$`);
  const shared = known.find(({ name }) => pattern.test(name))?.name ?? branchNameOf(topic);
  const own = `${shared}-${handle}`;
  const find = (name: string, remote: boolean): KnownBranch | undefined =>
    known.find((branch) => branch.name === name && branch.remote === remote);
  const choose = (name: string, otherwise: string): TopicBranch =>
    find(name, false) ? { name } : { name, from: find(name, true) ? `refs/remotes/origin/${name}` : otherwise };

  // Two worktrees on one branch undo each other's commits, so a second agent in this clone branches from the first.
  const isTaken = ![undefined, '', worktree].includes(find(shared, false)?.worktree);
  if (isTaken || known.some(({ name }) => name === own)) return choose(own, `refs/heads/${shared}`);
  return choose(shared, `refs/remotes/origin/${base}`);
}
