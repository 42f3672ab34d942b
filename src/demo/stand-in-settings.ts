import type { GitHubStandIn } from '../stand-ins/github/stand-in.js';
import type { LinearStandIn } from '../stand-ins/linear/stand-in.js';

/** The settings that point Doorsill at a stand-in, as an operator's would point it at the real service. */
export function linearSettings({ url, credentials }: LinearStandIn): Record<string, string> {
  return {
    LINEAR_API_URL: url,
    LINEAR_UPLOADS_URL: url,
    LINEAR_OAUTH_CLIENT_ID: credentials.clientId,
    LINEAR_OAUTH_CLIENT_SECRET: credentials.clientSecret,
    LINEAR_WEBHOOK_SIGNING_SECRET: credentials.webhookSecret,
  };
}

export function signInSettings({ url, signInCredentials }: LinearStandIn): Record<string, string> {
  return {
    LINEAR_WEB_URL: url,
    LINEAR_SIGN_IN_CLIENT_ID: signInCredentials.clientId,
    LINEAR_SIGN_IN_CLIENT_SECRET: signInCredentials.clientSecret,
  };
}

export function githubSettings({ url, webUrl, credentials }: GitHubStandIn): Record<string, string> {
  return {
    GITHUB_API_URL: url,
    GITHUB_WEB_URL: webUrl,
    GITHUB_APP_ID: credentials.appId,
    GITHUB_APP_PRIVATE_KEY: credentials.privateKey,
    GITHUB_WEBHOOK_SECRET: credentials.webhookSecret,
  };
}
