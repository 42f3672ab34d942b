// Decides whether a push may go on, and words what became of it.

import type { VisitedPullRequest } from '../../providers/origin-event.js';
import type { RefUpdate } from './commands.js';

/** `unconfirmed`: it was being sent, and no verdict has come. It may have arrived. */
export type PushState = 'accepted' | 'refused' | 'unconfirmed';

export interface RefOutcome extends RefUpdate {
  state: PushState;
  reason: string | null;
}

export interface Push extends RefOutcome {
  agent: string;
  repo: string;
  createdAt: string;
}

export interface PushRights {
  /** The topic's own branches in this repository. */
  branches: string[];
  defaultBranch: string | undefined;
  /** Someone else's pull request there. The topic may add commits to its branch, or with none, push nothing. */
  visit?: Pick<VisitedPullRequest, 'number' | 'branch'>;
}

function whyNot({ ref, newSha }: RefUpdate, { branches, defaultBranch, visit }: PushRights): string | undefined {
  const branch = /^refs\/heads\/(.+)$/su.exec(ref)?.[1];
  if (/^0+$/.test(newSha)) return 'an agent deletes nothing';
  if (branch === undefined)
    return ref.startsWith('refs/tags/') ? 'an agent pushes no tags' : 'an agent pushes only branches';
  if (branch === defaultBranch) return 'this is the default branch, so open a pull request';
  if (visit?.branch === null) return `the topic may only read pull request #${visit.number}`;
  return branch === visit?.branch || branches.includes(branch) ? undefined : "this is not one of the topic's branches";
}

/** Whether it is for a person's branch, which must keep every commit that it has. */
export function isVisited({ ref }: RefUpdate, { visit }: PushRights): boolean {
  return typeof visit?.branch === 'string' && ref === `refs/heads/${visit.branch}`;
}

/** Undefined if all of it may go on. One forbidden ref has every ref refused. */
export function refusalOf(updates: RefUpdate[], rights: PushRights): RefOutcome[] | undefined {
  const isAmongOthers = (update: RefUpdate): boolean => updates.length > 1 && isVisited(update, rights);
  const reasons = updates.map(
    (update) => whyNot(update, rights) ?? (isAmongOthers(update) ? "a person's branch is pushed by itself" : undefined),
  );
  if (!reasons.some(Boolean)) return undefined;
  return updates.map((update, index) => ({
    ...update,
    state: 'refused',
    reason: `Doorsill: ${reasons[index] ?? 'another ref of this push was refused'}`,
  }));
}

export function aboutRights({ branches, defaultBranch, visit }: PushRights): string {
  const all = visit?.branch === null ? [] : [...branches, visit?.branch ?? []].flat();
  const own = all.filter((branch) => branch !== defaultBranch).slice(-10);
  return `Nothing was pushed. ${own.length > 0 ? `This topic pushes only to ${own.join(', ')}.` : 'This topic has no branch here.'}`;
}

const mostShown = 10;

/** A line for the topic, and what it quotes. Refs' names and the host's reasons are outside text. */
export function describePush(agent: string, repo: string, outcomes: RefOutcome[]): { lead: string; detail: string } {
  const isAll = (wanted: PushState): boolean => outcomes.every(({ state }) => state === wanted);
  const lead = isAll('accepted')
    ? `@${agent} pushed to ${repo}`
    : `A push by @${agent} to ${repo} ${isAll('unconfirmed') ? 'was cut short, and may not have arrived' : `was ${isAll('refused') ? '' : 'partly '}refused`}`;
  const lines = outcomes.slice(0, mostShown).map(({ ref, newSha, reason }) => {
    const name = `\`${ref.replace('refs/heads/', '').replaceAll('`', "'")}\``;
    return reason ? `${name}: ${reason}` : `${name} at ${newSha.slice(0, 7)}`;
  });
  const more = outcomes.length > mostShown ? [`And ${outcomes.length - mostShown} more.`] : [];
  return { lead, detail: [...lines, ...more].join('\n') };
}
