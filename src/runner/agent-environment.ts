import { withGitSettings } from './git/settings.js';
import type { Environment, RunnerOptions } from './options.js';

const secrets = [
  /^(DOORSILL_ADMIN_TOKEN|DATABASE_URL|LINEAR_WEBHOOK_SIGNING_SECRET|GITHUB_WEBHOOK_SECRET|GITHUB_PAT)(_FILE)?$/,
  /^(TEMPORAL|LINEAR_OAUTH|LINEAR_SIGN_IN|GITHUB_APP|GITHUB_REVIEW_APP)_/,
  // The agent's own token goes only where it is needed: in the MCP header, or to an `--exec` command.
  /^DOORSILL_(AGENT_)?TOKEN(_FILE)?$/,
];

const basics = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+_(HOME|DIRS?))$/;

/** The runner may share a shell with the server. The user's own keys stay: the agent needs them to think and push. */
export function withoutSecrets(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !secrets.some((rule) => rule.test(name))));
}

/** What the agent, and the commands that set up its worktrees, are started with. A sandboxed one has `needs`. */
export function agentEnvironment(
  { environment, inherits }: Pick<RunnerOptions, 'environment' | 'inherits'>,
  needs?: Environment,
): Environment {
  // In a sandbox, the home that these lead to is hidden.
  const isBasic = (name: string): boolean => basics.test(name) && !(needs && name.startsWith('XDG_'));
  const listed = Object.entries(environment).filter(([name]) => isBasic(name) || inherits?.includes(name));
  const inherited = inherits || needs ? { ...needs, ...Object.fromEntries(listed) } : withoutSecrets(environment);
  // Any `git fetch` in the shared clone renews a lease. With this, a forced push also has to have seen what it replaces.
  return withGitSettings(inherited, ['push.useForceIfIncludes=true']);
}
