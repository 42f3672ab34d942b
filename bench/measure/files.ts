import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { DoorsillClient } from '../../src/client/index.js';
import { fileLimits } from '../../src/platform/shared/files.js';
import type { Figure } from '../figure.js';
import { type Benchmark, peakDuring, residentMegabytes } from '../rig.js';
import { accepted, timeDelegation } from '../timings.js';

/**
 * The peak of `doorsill start` while files of 25 MB come all at once from Linear, come from people, and are read.
 * Spent buffers wait for the collector, so any load raises it. Flat means that four times the load raises it no further.
 */
export const files: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { linear, db, admin, url, programs } = deployment;
  const agent = await deployment.addAgent();
  const person = new DoorsillClient(url, (await admin.addUser({ handle: 'ada' })).token);
  const bytes = randomBytes(fileLimits.bytes);
  const content = new Blob([bytes]);
  const resident = () => residentMegabytes(programs[0]!);
  const stored = async () => (await db.query('SELECT id FROM files WHERE size IS NOT NULL')).rows;

  const loads = {
    'come from Linear': async (count: number) => {
      const wanted = (await stored()).length + count;
      const links = Array.from({ length: count }, () => linear.uploadFile(bytes, 'video/mp4'));
      while (links.length > 0) {
        const description = links.splice(0, fileLimits.perMessage).join('\n');
        await accepted(linear.deliver(linear.delegate(linear.createIssue({ description }))));
      }
      while ((await stored()).length < wanted) await setTimeout(100);
    },
    'are uploaded': (count: number) =>
      Promise.all(Array.from({ length: count }, () => person.uploadFile('film.mp4', content))),
    'are read': async (count: number) =>
      Promise.all(
        (await stored())
          .slice(0, count)
          .map(async ({ id }) => (await person.downloadFile(id)).body!.pipeTo(new WritableStream())),
      ),
  };

  for (let round = 0; round < 20; round += 1) await timeDelegation(deployment, agent);
  const figures: Figure[] = [{ name: '`start` before any file', value: resident(), unit: 'MB' }];
  for (const [what, load] of Object.entries(loads)) {
    const reference = { name: 'for 5', value: await peakDuring(programs[0]!, load(5)) };
    const value = await peakDuring(programs[0]!, load(20));
    figures.push({ name: `Peak while 20 files of 25 MB ${what}`, value, unit: 'MB', reference, goal: { atMost: 1.1 } });
  }
  return figures;
};
