// Each topic's agent has a home of its own, with a copy of the user's login and settings. Only renewed tokens go back.
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { folders } from '../driver.js';
import { usePlainFile } from '../inside.js';
import type { HomeFile } from './needs.js';

const mostBytes = 2 ** 20;

/** Gathers what an agent's home is to be given, in a folder that the agent can only read. */
export async function seedHome(folder: string, files: HomeFile[]): Promise<void> {
  // A runner that was killed may have left a renewed token behind.
  await syncLogins(folder, files);
  for (const { source, inHome, keys } of files) {
    const seed = join(folder, folders.seed, inHome);
    await rm(seed, { recursive: true, force: true });
    if (!existsSync(source)) continue;
    await mkdir(dirname(seed), { recursive: true });
    if (keys) await writeFile(seed, JSON.stringify(pick(await readFile(source, 'utf8'), keys)), { mode: 0o600 });
    else await cp(source, seed, { recursive: true, dereference: true, filter: (path) => existsSync(path) });
  }
}

/**
 * A login whose token is renewed stops working in every other copy. So a renewal goes from whichever copy has it to the
 * user's own file, and from there to the rest. The seed is what both last agreed on. It never rejects.
 */
export async function syncLogins(folder: string, files: HomeFile[]): Promise<void> {
  for (const file of files.filter(({ isLogin }) => isLogin)) await syncLogin(folder, file).catch(() => undefined);
}

async function syncLogin(folder: string, { source, inHome }: HomeFile): Promise<void> {
  const seed = join(folder, folders.seed, inHome);
  const copy = { folder: join(folder, folders.home), path: join(folder, folders.home, inHome), called: 'its home' };
  const [agreed, users] = [await readFile(seed, 'utf8'), await readFile(source, 'utf8')];
  if (users !== agreed) {
    await usePlainFile(copy, 'write', (file) => file.truncate().then(() => file.writeFile(users)));
    return writeFile(seed, users);
  }

  const agents = await usePlainFile(copy, 'read', async (file, size) =>
    size > mostBytes ? agreed : file.readFile('utf8'),
  );
  const [before, after]: unknown[] = [JSON.parse(users), JSON.parse(agents)];
  const renewed = withRenewedTokens(before, after);
  if (isDeepStrictEqual(renewed, before)) return;
  for (const path of [source, seed]) await writeFile(path, JSON.stringify(renewed, null, 2));
}

/** `known`, with the tokens and times that `given` has in the same places. Nothing is added, and nothing else changes. */
export function withRenewedTokens(known: unknown, given: unknown, key = ''): unknown {
  if (isRecord(known) && isRecord(given))
    return Object.fromEntries(
      Object.entries(known).map(([name, value]) => [name, withRenewedTokens(value, given[name], name)]),
    );
  const isToken = typeof given === 'number' || (typeof given === 'string' && /^[\w.~+/=:-]{1,16000}$/.test(given));
  return isToken && typeof given === typeof known && /token$|^(access|refresh|last_refresh)$|^expir/i.test(key)
    ? given
    : known;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function pick(json: string, keys: string[]): object {
  const all: unknown = JSON.parse(json);
  return isRecord(all) ? Object.fromEntries(keys.map((key) => [key, all[key]])) : {};
}
