import { rm } from 'node:fs/promises';
import { forgetSettings } from '../demo/environment.js';
import { introduce, inviteToLookAround, inviteToWatch } from '../demo/introduction.js';
import { Narrator } from '../demo/narrator.js';
import { createScratch } from '../demo/scratch.js';
import { Screen } from '../demo/screen.js';
import { setStage } from '../demo/stage.js';
import { tellStory } from '../demo/story/index.js';
import { openVisitorDesk } from '../demo/visitor-desk.js';
import { OperatorError } from '../platform/operator-error.js';
import { processEnvironment } from '../platform/settings/config.js';
import { Teardown } from '../platform/teardown.js';
import { stopSignal } from './lifetime.js';

export async function demo({ once = false }: { once?: boolean }): Promise<void> {
  const screen = new Screen(process.stdout);
  const interrupted = new AbortController();
  const stopped = Promise.race([stopSignal(), screen.closed]).then(() => {
    interrupted.abort();
    screen.pending('Stopping');
  });
  const teardown = new Teardown((error) => console.error('Could not stop cleanly:', error));
  const scratch = await createScratch(teardown);
  let hasFailed = false;

  try {
    introduce(screen, scratch);
    screen.pending('Starting Postgres, Temporal and Doorsill');
    const environment = forgetSettings(processEnvironment());
    const stage = await setStage(scratch, environment, teardown, (line) => screen.write(line, { style: 'dim' }));
    interrupted.signal.throwIfAborted();
    const ended = Promise.race([stopped, stage.failed]);
    if (!once) inviteToWatch(screen, stage);
    await tellStory(stage, new Narrator(screen, ended));
    if (once) return;
    inviteToLookAround(screen, stage, scratch, await openVisitorDesk(stage, teardown));
    await ended;
  } catch (error) {
    // Ctrl-C also reaches the programs that are starting, and their deaths are no news.
    hasFailed = !interrupted.signal.aborted;
    if (hasFailed) throw pointToLog(error, scratch.logFile);
    if (once) throw new OperatorError('The demo was stopped before its story had ended.');
  } finally {
    screen.write('');
    screen.pending('Stopping');
    await teardown.run();
    if (!hasFailed) await rm(scratch.logFile, { force: true });
    screen.write('Everything has stopped, and the scratch data is removed.', { style: 'dim' });
  }
}

function pointToLog(error: unknown, logFile: string): unknown {
  return error instanceof OperatorError ? new OperatorError(`${error.message}\nThe log is in ${logFile}`) : error;
}
