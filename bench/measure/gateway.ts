import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DoorsillClient } from '../../src/client/index.js';
import { hostedRemote, onlineGit } from '../../test/support/gateway-scene.js';
import { git } from '../../test/support/git.js';
import { type Figure, median } from '../figure.js';
import { type Benchmark, peakDuring, residentMegabytes, type Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { timed } from '../timings.js';

/** Real git moves 200 MB that cannot be compressed, through the gateway and straight to the stand-in. */
export const gateway: Benchmark = async (rig) => {
  const folder = mkdtempSync(join(tmpdir(), 'doorsill-bench-'));
  try {
    return await measure(rig, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
};

async function measure(rig: Rig, folder: string): Promise<Figure[]> {
  const deployment = await rig.idle();
  const { github } = deployment;
  github.setAppPermissions({ contents: 'write' });
  const server = await deployment.start();
  await server.logged('Sweep ended');
  const { admin, url } = deployment;
  const agent = await deployment.addAgent();
  const person = new DoorsillClient(url, (await admin.addUser({ handle: 'ada' })).token);
  const shop = hostedRemote(deployment, folder);
  const { topicId } = await person.startTopic(agent.handle, 'large', 'Go.', undefined, { repos: [shop.name] });
  await agent.registerBranch(topicId, shop.name, 'large');

  const withPassword = (address: string, password: string) => address.replace('//', `//x-access-token:${password}@`);
  const remotes = {
    direct: withPassword(shop.url, github.credentials.pat),
    through: withPassword(`${url}/git/${shop.name}.git`, await agent.topicToken(topicId)),
  };
  async function run(directory: string, ...words: string[]): Promise<void> {
    const { ok, said } = await onlineGit(directory, ...words);
    if (!ok) throw new Error(said);
  }

  for (let index = 0; index < 200; index += 1) writeFileSync(join(shop.person, `${index}.bin`), randomBytes(1e6));
  git(shop.person, 'add', '.');
  git(shop.person, 'commit', '--quiet', '-m', 'Large');
  // Packed once, so that no round pays to compress them.
  git(shop.person, 'repack', '-adq', '--window=0');

  const push = (remote: string) => () => {
    git(shop.origin, 'update-ref', '-d', 'refs/heads/large');
    git(shop.origin, '-c', 'pack.window=0', 'gc', '--quiet', '--prune=now');
    return timed(() => run(shop.person, '-c', 'pack.window=0', 'push', remote, 'HEAD:refs/heads/large'));
  };
  const clone = (remote: string) => async () => {
    const target = join(folder, randomUUID());
    const time = await timed(() => run(folder, 'clone', '--bare', remote, target));
    rmSync(target, { recursive: true });
    return time;
  };

  await run(folder, 'ls-remote', remotes.through);
  // The lowest at rest, since the first still holds what booting left for the garbage collector.
  let atRest = residentMegabytes(server);
  const figures: Figure[] = [];
  const peaks: number[] = [];
  for (const [name, move] of Object.entries({ Pushing: push, Cloning: clone })) {
    const rounds = interleave(
      { warmUp: 1, rounds: 7 },
      { direct: move(remotes.direct), through: move(remotes.through) },
    );
    const { direct, through } = await rounds;
    figures.push({
      name: `${name} 200 MB through the git gateway`,
      value: median(through),
      unit: 'ms',
      reference: { name: 'direct', value: median(direct) },
      goal: { atMost: 1.25 },
    });
    atRest = Math.min(atRest, residentMegabytes(server));
    // Apart, since looking at memory would slow the stand-in, which is in this process.
    peaks.push(await peakDuring(server, move(remotes.through)()));
  }
  const added = Math.max(...peaks) - atRest;
  return [
    ...figures,
    { name: 'What those add to the server, at its peak', value: added, unit: 'MB', goal: { atMost: 50 } },
  ];
}
