import { readFile } from 'node:fs/promises';
import { messageOf, Unavailable } from '../failures.js';
import type { Secret } from './secret.js';

/** Where a secret comes from. `value` is a function, so that logging the settings cannot print it. */
export type SecretSource = { name: string } & ({ value: () => string } | { file: string } | { unset: true });

export function openSecret(source: SecretSource, warn: (message: string) => void, ttlMs = 5000): Secret {
  const { name } = source;
  if ('file' in source) return fileSecret(name, source.file, warn, ttlMs);
  return {
    name,
    async read() {
      if ('value' in source) return source.value();
      throw new Unavailable(`${name} is not set.`);
    },
  };
}

/** Re-read when stale, so that it rotates with no restart. If that fails, the last good value serves. */
function fileSecret(name: string, file: string, warn: (message: string) => void, ttlMs: number): Secret {
  let value: string | undefined;
  let readAt = -Infinity;

  return {
    name,
    async read() {
      if (value !== undefined && performance.now() - readAt < ttlMs) return value;
      readAt = performance.now();
      try {
        const content = (await readFile(file, 'utf8')).trim();
        if (content === '') throw new Error('the file is empty');
        value = content;
      } catch (error) {
        // Not the error's message: it quotes the path, and people paste secrets into the wrong setting.
        const cause = error instanceof Error && 'code' in error ? String(error.code) : messageOf(error);
        const fault = `${name}_FILE could not be read (${cause}).`;
        if (value === undefined) throw new Unavailable(`${fault} Put the secret in that file, or correct the path.`);
        warn(`${fault} Its last good value still serves.`);
      }
      return value;
    },
  };
}
