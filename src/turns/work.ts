// Decides which repositories a turn works in.

import { isAllowed, type Limits } from '../accounts/limits.js';
import type { Runner } from '../accounts/runner.js';
import {
  distinctRepos,
  entryFor,
  isPattern,
  isSameRepo,
  repoNameForm,
  reposPerTopic,
} from '../platform/shared/repositories.js';
import type { VisitedPullRequest } from '../providers/origin-event.js';
import { codeProvider } from '../providers/provider.js';

export interface WorkRepo {
  name: string;
  /** The one that was last registered for the topic. */
  branch?: string;
  /** The branch that the topic's is stacked on. The default branch, if left out. */
  base?: string;
  /** The topic's own pull requests there that have been merged. */
  merged?: { number: number; headSha: string }[];
  /** Someone else's open pull request there, on which the topic was asked to work. */
  pullRequest?: VisitedPullRequest;
}

export interface TurnWork {
  repos: WorkRepo[];
  profile?: string;
  /** The topic has a thread that anyone can read, where its reply may be posted. */
  isPublic?: true;
  /** Doorsill runs the topic's issue as an epic. */
  isEpic?: true;
}

/** Where a turn works, and which turn it follows. */
export interface WorkPlan {
  work: TurnWork;
  barred: string[];
  previousTurnId: string | null;
}

export interface RepoFacts {
  /** By a rule, a person or the agent. Null if nobody has. */
  chosen: string[] | null;
  /** Those in which this agent has worked on the topic. */
  used: string[] | null;
  /** What the runner serves. Null if it does not say. */
  served: string[] | null;
  limits: Limits;
  /** The agent was called into another's topic. */
  isGuest: boolean;
  /** Another of the agent's runners had the topic. */
  isTakeover: boolean;
  /** A person has written in the topic. Nobody has in a job's, or in one that a subscription made. */
  hasPerson: boolean;
}

/** `barred` were chosen, and are past the agent's limits. */
export type RepoDecision = { repos: string[]; barred: string[] } | 'ask';

export function decideRepos({ chosen, used, served, limits, isGuest, isTakeover, hasPerson }: RepoFacts): RepoDecision {
  const isServed = (repo: string): boolean => served === null || entryFor(served, repo) !== undefined;
  const isOpen = (repo: string): boolean => isAllowed(limits, codeProvider, repo);
  const only = (repos: string[]): RepoDecision => ({ repos, barred: [] });

  if (chosen && !isGuest) return { repos: chosen.filter(isOpen), barred: chosen.filter((repo) => !isOpen(repo)) };
  // Work that has begun is not moved to whatever repository the next runner has.
  if (isTakeover && used?.length && !isGuest) return only(used);
  const known = [chosen?.filter(isOpen), used].map((repos) => repos?.filter(isServed)).find((repos) => repos?.length);
  if (known || served === null) return only(known ?? []);
  const candidates = served.length === 1 ? served : served.filter((entry) => isPattern(entry) || isOpen(entry));
  if (candidates.length <= 1 && !candidates.some(isPattern)) return only(candidates);
  return isGuest || !hasPerson ? only([]) : 'ask';
}

export const noRepository = { value: 'none', label: 'No repository' };

/** The repositories that a person's answer names, by full or short name. Undefined unless all of it fits. */
export function readRepoAnswer(
  answer: string,
  options: string[],
  mayUse: (repo: string) => boolean,
): string[] | undefined {
  const said = answer.replace(/[`*]|\.\s*$/g, '').trim();
  if (Object.values(noRepository).some((word) => isSameRepo(word, said))) return [];
  const words = said.split(/(?:[\s,]+and)?[\s,]+/, reposPerTopic + 1).filter(Boolean);
  const repos = words.flatMap((word) => {
    const [match, ...others] = options.filter(
      (option) => isSameRepo(option, word) || isSameRepo(option.replace(/.*\//, ''), word),
    );
    const repo = others.length === 0 ? (match ?? word) : '';
    return repoNameForm.test(repo) && mayUse(repo) ? repo : [];
  });
  return repos.length > 0 && repos.length === words.length && repos.length <= reposPerTopic ? repos : undefined;
}

/** A suggestion only orders the options: it adds none, and removes none. */
export function inSuggestedOrder(options: string[], suggested: string[]): string[] {
  const first = suggested.flatMap((repo) => options.filter((option) => isSameRepo(option, repo)));
  return distinctRepos([...first, ...options]);
}

/** Whether a runner has all that a topic needs, as far as it has said. */
export function canServe(runner: Pick<Runner, 'repos' | 'profiles'>, repos: string[], profile: string | null): boolean {
  const hasRepos = repos.every((repo) => runner.repos === null || entryFor(runner.repos, repo) !== undefined);
  return hasRepos && (profile === null || runner.profiles === null || runner.profiles.includes(profile));
}
