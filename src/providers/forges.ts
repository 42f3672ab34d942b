import { Refusal } from '../platform/failures.js';
import type { CodeHost } from './code-host.js';
import type { FileHost } from './file-host.js';
import type { GitHost } from './git-host.js';
import { codeProvider, type Provider, providers } from './provider.js';
import type { ForgeReader, ForgeReaders } from './reader.js';
import type { Tracker } from './tracker.js';
import type { WebhookLog } from './webhook-log.js';
import type { ForgeWriter } from './writer.js';

export interface Forge {
  reader: ForgeReader;
  writer: ForgeWriter;
  files: FileHost;
  /** Its cheapest request, which fails with `Outage` while it is away. */
  ping(): Promise<unknown>;
}

/** This process's providers, as the core sees them. */
export interface Forges {
  /** Where agents can read and write. */
  open: Partial<Record<Provider, Forge>>;
  /** Where they can also subscribe. A personal token brings no webhooks. */
  readers: ForgeReaders;
  tracker: Tracker;
  codeHost: CodeHost | undefined;
  /** Undefined with no app, or if the operator has turned the gateway off. */
  gitHost?: GitHost;
  /** Undefined with no app. */
  webhookLog?: WebhookLog;
}

/** A provider's entry in `readers` or `open`. Refuses one that is not configured. */
export function configured<Entry>(entries: Partial<Record<Provider, Entry>>, provider: Provider): Entry {
  const entry = entries[provider];
  if (!entry) throw new Refusal('invalid', `provider: This Doorsill has ${providers[provider].howToConfigure}`);
  return entry;
}

export function codeHostOf({ codeHost }: Forges): CodeHost {
  return configured({ [codeProvider]: codeHost }, codeProvider);
}

export function gitHostOf({ gitHost, readers }: Forges): GitHost {
  configured(readers, codeProvider);
  if (!gitHost) throw new Refusal('forbidden', 'An admin has turned the git gateway off.');
  return gitHost;
}
