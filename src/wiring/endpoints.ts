import type { RequestListener } from 'node:http';
import type { AfterTrouble } from '../ingress/after-trouble.js';
import { webhookHandler } from '../ingress/endpoint.js';
import { type NoteWebhook, webhookNoter } from '../ingress/last-seen.js';
import type { Config } from '../platform/settings/config.js';
import type { Secret } from '../platform/settings/secret.js';
import { openSecret } from '../platform/settings/secrets.js';
import { githubEndpoint } from '../providers/github/endpoint.js';
import { linearEndpoint } from '../providers/linear/endpoint.js';
import { providers } from '../providers/provider.js';
import type { Connections } from './connections.js';

/** The webhook endpoints by path, and the signing secrets of the providers that are configured. */
export function openEndpoints(
  config: Config,
  { db, temporal, log, metrics, githubTriggers }: Connections,
  trouble: AfterTrouble,
): { endpoints: Map<string, RequestListener>; secrets: Secret[] } {
  const warn = (message: string): void => log.warn(message);
  const linearSecret = openSecret(config.linear.webhookSecret, warn);
  const githubSecret = openSecret(config.github.webhookSecret, warn);
  const noters = [webhookNoter(db), trouble.note];
  const note: NoteWebhook = (provider, outcome) => noters.forEach((noter) => noter(provider, outcome));
  const telemetry = { log, metrics, note };
  const linear = linearEndpoint(linearSecret, config.linear, db, temporal);
  const github = githubEndpoint(githubSecret, githubTriggers, db, temporal);
  return {
    endpoints: new Map([
      [providers.linear.webhookPath, webhookHandler(linear, telemetry)],
      [providers.github.webhookPath, webhookHandler(github, telemetry)],
    ]),
    secrets: [...(config.linear.enabled ? [linearSecret] : []), ...(config.github.enabled ? [githubSecret] : [])],
  };
}
