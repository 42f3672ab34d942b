import { access, constants, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../platform/operator-error.js';
import { removeClusterKeptElsewhere } from './postgres-cluster.js';
import { lockHolder, tryLock } from './process-lock.js';
import { stopRecordedProcess } from './server-process.js';

/** Creates the data directory, private to its owner. One that exists keeps its permissions. */
export async function createDataDir(dataDir: string): Promise<void> {
  if (process.platform === 'win32') {
    throw new OperatorError('Doorsill runs its own Postgres and Temporal only on Linux and macOS. Run it under WSL.');
  }
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (cause) {
    throw new OperatorError(
      `Cannot keep data in ${dataDir} (${String(cause)}). Set DOORSILL_DATA_DIR to a directory that you can write to.`,
      { cause },
    );
  }
}

/** Take this before starting a local server: starting one stops whichever was running from the same directory. */
export async function lockDataDir(dataDir: string): Promise<{ release(): Promise<void> }> {
  await createDataDir(dataDir);
  const lock = await tryLock(join(dataDir, 'lock'));
  if ('heldBy' in lock) throw inUse(dataDir, lock.heldBy);
  return lock;
}

/** Removes the directory, the servers left running from it, and Postgres data that had to live elsewhere. */
export async function removeDataDir(dataDir: string): Promise<void> {
  const holder = await lockHolder(join(dataDir, 'lock'));
  if (holder !== undefined && holder !== process.pid) throw inUse(dataDir, holder);
  await Promise.all([stopRecordedProcess(dataDir, 'Postgres'), stopRecordedProcess(dataDir, 'Temporal')]);
  await removeClusterKeptElsewhere(dataDir);
  await rm(dataDir, { recursive: true, force: true });
}

function inUse(dataDir: string, pid: number): OperatorError {
  return new OperatorError(
    `Another Doorsill (pid ${pid}) is using ${dataDir}. Stop it, or set DOORSILL_DATA_DIR to another directory.`,
  );
}
