import type { Queryable } from '../../platform/postgres/database.js';
import type { Config } from '../../platform/settings/config.js';
import { type Provider, providers } from '../../providers/provider.js';
import type { WebhookOutcome } from '../../providers/webhook.js';
import { lastWebhooks } from '../last-webhooks.js';
import { examine, failure, type Finding, ok, span, warning } from './finding.js';

const quietDays = 7;

export function examineLastWebhook(db: Queryable, provider: Provider, config: Config): Promise<Finding> {
  const { name, webhookPath: path } = providers[provider];
  const secret = config[provider].webhookSecret.name;
  const whenSilent = `Check in the app's settings on ${name} that its webhook is enabled, with the URL ${config.publicUrl ?? 'PUBLIC_URL'}${path}.`;
  const readLog = 'Read the log line "Webhook rejected", which has the cause.';
  const fixes: Record<Exclude<WebhookOutcome, 'handled'>, [what: string, fix: string]> = {
    bad_signature: ['had a wrong signature', `Copy ${secret} again from the app's settings on ${name}.`],
    stale_timestamp: ['was dropped for its timestamp', "Set the server's clock, as with NTP."],
    no_secret: ['found no secret', `Let \`serve\` read ${secret}_FILE.`],
    not_held: ['was not taken by Temporal in time', `Check Temporal's health, then run \`doorsill reconcile\`.`],
    busy: ['found too many others at the endpoint', 'Run more `serve` processes, then `doorsill reconcile`.'],
    bad_delivery_id: ['had no delivery ID', 'Let the proxy in front of Doorsill pass on all headers.'],
    incomplete: ['was cut short', readLog],
    malformed: ['was malformed', readLog],
    too_large: ['was over 5 MiB', 'Run `doorsill reconcile` to bring what it held.'],
  };

  return examine(`Last ${name} webhook`, 'Check Postgres.', async () => {
    const [last] = await lastWebhooks(db, provider);
    if (!last) return warning('None has come yet.', `Cause one, as by commenting on an issue. ${whenSilent}`);
    const ago = `${span(last.secondsAgo)} ago`;
    if (last.outcome !== 'handled') {
      const [what, fix] = fixes[last.outcome];
      return failure(`It came ${ago}, and ${what}.`, fix);
    }
    return last.secondsAgo > quietDays * 86_400 ? warning(`It came ${ago}.`, whenSilent) : ok(`It came ${ago}.`);
  });
}
