import { chmod, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { removeDataDir } from '../local/data-dir.js';
import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import { updateEnvFile } from '../platform/settings/env-file.js';
import type { Teardown } from '../platform/teardown.js';

export interface Scratch {
  /** Doorsill's data directory. It also holds the repositories, and is removed at the end. */
  directory: string;
  /** Beside the directory, so that it can stay to explain a failure. */
  logFile: string;
  /** Points a visitor's commands at the demo, in place of their own settings file. */
  envFile: string;
}

export async function createScratch(teardown: Teardown): Promise<Scratch> {
  const directory = await mkdtemp(join(resolve(tmpdir()), 'doorsill-demo-')).catch((error: unknown) => {
    throw new OperatorError(
      `Cannot make a scratch directory. Set TMPDIR to a directory that you can write to. (${messageOf(error)})`,
    );
  });
  teardown.add(() => removeDataDir(directory));
  // Under root, Postgres runs as another account, which has to reach its own files in here.
  await chmod(directory, 0o711);
  const logFile = `${directory}.log`;
  await writeFile(logFile, '', { flag: 'wx', mode: 0o600 });
  const envFile = join(directory, '.env');
  await updateEnvFile(envFile, { DOORSILL_DATA_DIR: directory });
  return { directory, logFile, envFile };
}
