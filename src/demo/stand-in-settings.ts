import type { LinearStandIn } from '../sandbox/linear/stand-in.js';

/** The settings that point Doorsill at a stand-in, as an operator's would point it at the real service. */
export function linearSettings({ url, credentials }: LinearStandIn): Record<string, string> {
  return {
    LINEAR_API_URL: url,
    LINEAR_OAUTH_CLIENT_ID: credentials.clientId,
    LINEAR_OAUTH_CLIENT_SECRET: credentials.clientSecret,
    LINEAR_WEBHOOK_SIGNING_SECRET: credentials.webhookSecret,
  };
}
