import { isIP } from 'node:net';
import { z } from 'zod';
import type { Alert } from '../../platform/alert.js';
import { isLoopback } from '../../platform/settings/variables.js';

export const destinationKinds = ['slack', 'webhook'] as const;
export const mostDestinations = 20;

/** A place that is told when people are needed. Its URL is a secret, and no part of this. */
export interface Destination {
  id: string;
  kind: (typeof destinationKinds)[number];
  name: string;
  createdAt: string;
  lastSentAt: string | null;
  /** Set while its latest attempt is one that failed. */
  failure: { reason: string; since: string } | null;
}

export interface NewDestination {
  kind: Destination['kind'];
  url: string;
  name?: string;
}

/** No message quotes the URL. */
export const destinationUrl = z
  .url({ protocol: /^https?$/, error: 'Give a whole URL that begins with https://.', abort: true })
  .transform((text) => new URL(text))
  .refine((url) => url.protocol === 'https:' || isLoopback(url.href), 'It must use https, unless it is on loopback.')
  .refine((url) => !url.username && !url.password, 'It must have no user name or password before its host.')
  .refine((url) => url.href.length <= 2000, 'It is over 2,000 characters.')
  .transform((url) => url.href);

/** The host without its first label, which some services make the secret. */
export function defaultName(url: string): string {
  const { hostname } = new URL(url);
  const labels = hostname.split('.');
  return isIP(hostname) || labels.length < 3 ? hostname : labels.slice(1).join('.');
}

export const failingAlertId = (destinationId: string): string => `notices-${destinationId.slice(0, 8)}`;

export function failingAlert({ id, name }: Pick<Destination, 'id' | 'name'>, reason: string): Alert {
  return {
    id: failingAlertId(id),
    message: `Notices do not reach ${name}. ${reason}`,
    remedy: `Mend that and run \`doorsill notice test ${id}\`, or remove the destination and add it again.`,
  };
}
