// What `doorsill start` leaves in the data directory, so that the CLI on this machine needs no settings.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newToken } from './domain/tokens.js';
import type { SecretSource } from './secrets.js';

const tokenFile = (dataDir: string): string => join(dataDir, 'admin-token');
const urlFile = (dataDir: string): string => join(dataDir, 'url');

export function findLocalAdminToken(dataDir: string): SecretSource | undefined {
  const file = tokenFile(dataDir);
  return existsSync(file) ? { name: 'DOORSILL_ADMIN_TOKEN', file } : undefined;
}

export async function ensureLocalAdminToken(dataDir: string): Promise<SecretSource> {
  const file = tokenFile(dataDir);
  if (!existsSync(file)) await writeFile(file, newToken(), { mode: 0o600, flush: true });
  return { name: 'DOORSILL_ADMIN_TOKEN', file };
}

/** Returns what forgets it again, since another program may get the port next. */
export async function recordLocalUrl(dataDir: string, url: string): Promise<() => Promise<void>> {
  await writeFile(urlFile(dataDir), url);
  return () => rm(urlFile(dataDir), { force: true });
}

export async function findLocalUrl(dataDir: string): Promise<string | undefined> {
  return existsSync(urlFile(dataDir)) ? readFile(urlFile(dataDir), 'utf8') : undefined;
}
