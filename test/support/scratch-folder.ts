import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Removed when the test ends. */
export function scratchFolder(parent = tmpdir()): string {
  const folder = realpathSync(mkdtempSync(join(parent, 'doorsill-test-')));
  // An agent whose runner was killed writes here for up to a second more.
  onTestFinished(() => rm(folder, { recursive: true, maxRetries: 8 }));
  return folder;
}
