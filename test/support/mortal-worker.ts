import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { Deployment } from './deployment.js';

export interface MortalWorker {
  /** Every step that the running worker has reached, in order. */
  steps(): string[];
  /** Plays the story while the worker dies at that step and another takes its place. */
  killedAt<Outcome>(step: string, story: () => Promise<Outcome>): Promise<Outcome>;
}

/**
 * Starts `serve` and, apart from it, a worker that can be killed. Await it at the top of a file.
 * Each boot begins a sweep, which would mend a lost wake-up. `holdSweeps` leaves the workflows to recover alone.
 */
export async function withMortalWorker(doorsill: Deployment, { holdSweeps = false } = {}): Promise<MortalWorker> {
  const folder = await mkdtemp(join(tmpdir(), 'doorsill-kill-'));
  afterAll(() => rm(folder, { recursive: true }));
  const killAtFile = join(folder, 'step');
  await writeFile(killAtFile, '');
  const settings = {
    NODE_OPTIONS: `--import=${new URL('kill-at-step.js', import.meta.url).href}`,
    KILL_AT_FILE: killAtFile,
    HOLD_SWEEPS: holdSweeps ? 'yes' : undefined,
  };
  let [worker] = await Promise.all([doorsill.start('worker', settings), doorsill.start('serve')]);

  return {
    steps: () => worker.log.flatMap(({ step }) => (typeof step === 'string' ? step : [])),
    async killedAt(step, story) {
      await writeFile(killAtFile, step);
      let awaitingDeath = true;
      const replaced = worker.exited.then(() => (awaitingDeath ? doorsill.start('worker', settings) : worker));
      const outcome = await story();
      if ((await readFile(killAtFile, 'utf8')) === step) {
        awaitingDeath = false;
        throw new Error(`The worker never came to "${step}".`);
      }
      worker = await replaced;
      return outcome;
    },
  };
}
