import { setTimeout } from 'node:timers/promises';
import type { DoorsillClient } from '../client/index.js';
import type { Sweep } from '../domain/forge/sweep.js';
import { callServer } from './call-server.js';

export async function reconcile({ json }: { json?: boolean }): Promise<void> {
  const sweep = await callServer(sweepWithProgress);
  const { targets, requests, notModified, diffs, catchUps, failures, cutShort } = sweep;
  console.log(
    json
      ? JSON.stringify(sweep, null, 2)
      : `Checked ${targets} targets with ${requests} requests (${notModified} answered 304). ` +
          `${diffs} had changes that no webhook brought, and ${catchUps} catch-ups were sent.`,
  );
  if (failures > 0) console.error(`${failures} could not be read. The worker's log names them.`);
  for (const [provider, reason] of Object.entries(cutShort))
    console.error(`The rest of ${provider} is left: ${reason}`);
  if (failures > 0 || Object.keys(cutShort).length > 0) process.exitCode = 1;
}

async function sweepWithProgress(client: DoorsillClient): Promise<Sweep> {
  const { after } = await client.requestSweep();
  let shown = '';
  for (;;) {
    const ours = (await client.listSweeps()).filter(({ id }) => id > after);
    const ended = ours.findLast(({ endedAt }) => endedAt !== null);
    if (ended) return ended;
    const progress = ours[0]
      ? `Checked ${ours[0].targets} of ${ours[0].total}…`
      : 'Waiting for a worker to begin the sweep…';
    if (progress !== shown) console.error((shown = progress));
    await setTimeout(500);
  }
}
