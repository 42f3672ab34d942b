import { installerEnvironment } from '../local/child-environment.js';
import type { Environment } from '../platform/settings/config.js';

/**
 * Empties the process's environment of all but what it takes to find or install Postgres and Temporal.
 * Passing on a filtered copy would not do: libraries read variables such as `PGSSLMODE` for themselves.
 */
export function forgetSettings(environment: Environment): Environment {
  const kept = new Set([...Object.keys(installerEnvironment(environment)), 'HOMEBREW_PREFIX']);
  for (const name of Object.keys(environment)) if (!kept.has(name)) delete environment[name];
  return environment;
}

/** For git, CI and the agents, which see nothing of the user's home directory or git configuration. */
export function workEnvironment({ PATH }: Environment, home: string, author: string): Environment {
  const email = `${author}@acme.example`;
  return {
    PATH,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: author,
    GIT_COMMITTER_EMAIL: email,
  };
}
