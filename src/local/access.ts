// What `doorsill start` leaves in the data directory, so that the CLI on this machine needs no settings.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SecretSource } from '../platform/settings/secrets.js';
import { newToken } from '../platform/token.js';

const tokenFile = (dataDir: string): string => join(dataDir, 'admin-token');
const addressFile = (dataDir: string): string => join(dataDir, 'addresses.json');

/** The last two are there only if `start` runs them itself. */
export interface LocalAddresses {
  url: string;
  databaseUrl?: string;
  temporalAddress?: string;
}

export function findLocalAdminToken(dataDir: string): SecretSource | undefined {
  const file = tokenFile(dataDir);
  return existsSync(file) ? { name: 'DOORSILL_ADMIN_TOKEN', file } : undefined;
}

export async function ensureLocalAdminToken(dataDir: string): Promise<SecretSource> {
  const file = tokenFile(dataDir);
  if (!existsSync(file)) await writeFile(file, newToken(), { mode: 0o600, flush: true });
  return { name: 'DOORSILL_ADMIN_TOKEN', file };
}

/** Returns what forgets them again, since other programs may get the ports next. */
export async function recordLocalAddresses(dataDir: string, addresses: LocalAddresses): Promise<() => Promise<void>> {
  await writeFile(addressFile(dataDir), JSON.stringify(addresses), { mode: 0o600, flush: true });
  return () => rm(addressFile(dataDir), { force: true });
}

export async function findLocalAddresses(dataDir: string): Promise<LocalAddresses | undefined> {
  const file = addressFile(dataDir);
  return existsSync(file) ? (JSON.parse(await readFile(file, 'utf8')) as LocalAddresses) : undefined;
}

export async function findLocalUrl(dataDir: string): Promise<string | undefined> {
  return (await findLocalAddresses(dataDir))?.url;
}
