import type { Logger } from 'pino';
import { OperatorError } from '../platform/operator-error.js';
import type { GitHubStandIn, Webhook as GitHubWebhook } from '../stand-ins/github/stand-in.js';
import type { LinearStandIn, Webhook as LinearWebhook } from '../stand-ins/linear/stand-in.js';

export interface Providers {
  linear: LinearStandIn;
  github: GitHubStandIn;
  /** Delivers what a person's action in a stand-in returned. Rejects unless Doorsill takes it. */
  fromLinear: (webhooks: LinearWebhook[]) => Promise<void>;
  fromGitHub: (webhooks: GitHubWebhook[]) => Promise<void>;
}

/** Points the stand-ins' webhooks at Doorsill. Those that no action returns, as of its own writes, go by themselves. */
export function connectProviders(
  { linear, github }: Pick<Providers, 'linear' | 'github'>,
  url: string,
  log: Logger,
): Providers {
  linear.webhookUrl = `${url}/webhooks`;
  github.webhookUrl = `${url}/webhooks/github`;
  const fromLinear = sender('Linear', linear.deliver);
  const fromGitHub = sender('GitHub', github.deliver);
  const warn = (err: unknown): void => log.warn({ err }, 'A stand-in could not deliver a webhook');
  linear.events.on('webhooks', (webhooks) => void fromLinear(webhooks).catch(warn));
  github.events.on('webhooks', (webhooks) => void fromGitHub(webhooks).catch(warn));
  return { linear, github, fromLinear, fromGitHub };
}

function sender<Webhook>(
  provider: string,
  deliver: (webhook: Webhook) => Promise<{ status: number; text: string }>,
): (webhooks: Webhook[]) => Promise<void> {
  return async (webhooks) => {
    for (const webhook of webhooks) {
      const { status, text } = await deliver(webhook);
      if (status !== 200)
        throw new OperatorError(`Doorsill did not take a webhook from ${provider}: ${status} ${text}`);
    }
  };
}
