import { mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, ifMissing } from './error-code.js';
import { identify, isRunning, pidOf } from './process-identity.js';

export interface Lock {
  release(): Promise<void>;
}

/**
 * A lock is a directory that holds one file, named for its holder. Renaming onto a directory succeeds only while it
 * is empty, and a dead holder's file is removed by its own name, so of several processes taking over exactly one wins.
 */
export async function tryLock(path: string): Promise<Lock | { heldBy: number }> {
  const self = String(identify(process.pid));
  const claim = await mkdtemp(`${path}-`);
  try {
    await writeFile(join(claim, self), '');
    for (;;) {
      const heldBy = await lockHolder(path);
      if (heldBy !== undefined) return { heldBy };
      try {
        await rename(claim, path);
        let released: Promise<void> | undefined;
        return { release: () => (released ??= rm(join(path, self), { force: true })) };
      } catch (error) {
        if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
      }
    }
  } finally {
    await rm(claim, { recursive: true, force: true });
  }
}

/** The pid of the live process that holds the lock, if one does. Clears a dead holder away. */
export async function lockHolder(path: string): Promise<number | undefined> {
  for (const holder of (await readdir(path).catch(ifMissing)) ?? []) {
    if (isRunning(holder)) return pidOf(holder);
    await rm(join(path, holder), { recursive: true, force: true });
  }
  return undefined;
}
