import type { Environment } from './options.js';

const secrets = [
  /^(DOORSILL_ADMIN_TOKEN|DATABASE_URL|LINEAR_WEBHOOK_SIGNING_SECRET|GITHUB_WEBHOOK_SECRET|GITHUB_PAT)(_FILE)?$/,
  /^(TEMPORAL|LINEAR_OAUTH|LINEAR_SIGN_IN|GITHUB_APP|GITHUB_REVIEW_APP)_/,
  // The agent's own token goes only where it is needed: in the MCP header, or to an `--exec` command.
  /^DOORSILL_(AGENT_)?TOKEN(_FILE)?$/,
];

/** The runner may share a shell with the server. The user's own keys stay: the agent needs them to think and push. */
export function withoutSecrets(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !secrets.some((rule) => rule.test(name))));
}
