import { setTimeout } from 'node:timers/promises';
import type { DoorsillClient } from '../client/index.js';
import { failedLines, healedLines, isWhole, sweepHeadline } from '../platform/shared/sweep-words.js';
import type { Sweep } from '../subscriptions/sweep.js';
import { callServer } from './call-server.js';
import { forTerminal, type OutputFlags, print } from './print.js';

export async function reconcile(flags: OutputFlags): Promise<void> {
  const sweep = await callServer(sweepWithProgress);
  const { targets, requests, notModified, diffs, catchUps, failures, cutShort } = sweep;
  const counts =
    `Checked ${targets} targets with ${requests} requests (${notModified} answered 304). ` +
    `${diffs} had changes that no webhook brought, and ${catchUps} catch-ups were sent.`;
  print(sweep, flags, [counts, ...healedLines(sweep)].join('\n  '));
  if (sweep.recovered > 0)
    console.error(`Recovered ${sweep.recovered} prompts, stops or other lost webhooks. See \`doorsill alerts\`.`);
  if (!isWhole(sweep)) console.error(forTerminal([`${sweepHeadline(sweep)}.`, ...failedLines(sweep)].join('\n  ')));
  if (failures > 0 || Object.keys(cutShort).length > 0) process.exitCode = 1;
}

async function sweepWithProgress(client: DoorsillClient): Promise<Sweep> {
  console.error('Waiting for a worker to begin the sweep…');
  const { id } = await client.beginSweep();
  for (let shown = -1; ; await setTimeout(500)) {
    // A later one stands in for a sweep that someone terminated.
    const ours = (await client.listSweeps()).filter((sweep) => sweep.id >= id);
    const ended = ours.findLast(({ endedAt }) => endedAt !== null);
    if (ended) return ended;
    if (ours[0] && ours[0].targets !== shown)
      console.error(`Checked ${(shown = ours[0].targets)} of ${ours[0].total}…`);
  }
}
