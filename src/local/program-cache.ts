import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../platform/operator-error.js';

export function programCache(cacheDir: string): string {
  return join(cacheDir, 'programs');
}

export async function createProgramCache(cacheDir: string): Promise<string> {
  const directory = programCache(cacheDir);
  try {
    await mkdir(directory, { recursive: true });
    await access(directory, constants.W_OK);
    return directory;
  } catch (cause) {
    throw new OperatorError(
      `Cannot install programs into ${directory} (${String(cause)}). Make that directory writable.`,
      { cause },
    );
  }
}
