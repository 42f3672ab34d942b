// Names of repositories, and of what a runner serves. Letter case never matters.

export const repoNameForm = /^(?!\.\.?\/)[\w.-]{1,100}\/(?!\.\.?$)[\w.-]{1,100}$/;
/** A name, or `owner/*` for all of one owner's. */
export const repoPatternForm = /^(?!\.\.?\/)[\w.-]{1,100}\/(?:\*|(?!\.\.?$)[\w.-]{1,100})$/;
export const profileNameForm = /^[a-z0-9][a-z0-9._-]{0,63}$/;

export const reposPerTopic = 10;

export function isPattern(served: string): boolean {
  return served.endsWith('/*');
}

export function isSameRepo(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** The entry that serves this repository. Its own name wins over a pattern. */
export function entryFor(served: readonly string[], repo: string): string | undefined {
  const pattern = repo.replace(/\/.*/, '/*');
  return served.find((entry) => isSameRepo(entry, repo)) ?? served.find((entry) => isSameRepo(entry, pattern));
}

export function distinctRepos(repos: readonly string[]): string[] {
  return repos.filter((repo, index) => repos.findIndex((other) => isSameRepo(repo, other)) === index);
}
