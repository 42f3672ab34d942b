import { statfs, writeFile, rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { packageFile } from '../../src/platform/package-file.js';
import { linearStory } from '../support/linear-story.js';
import { Program } from '../support/program.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { ownDeployment } from '../support/use-deployment.js';

const diskBytes = 160 * 2 ** 20;

/** Runs a command with a small disk of its own at `folder`. All that it starts ends with it. Postgres refuses root. */
const withSmallDisk = (folder: string) => [
  ...'unshare --map-root-user --mount --pid --fork --mount-proc --kill-child sh -c'.split(' '),
  `mount -t tmpfs -o size=${diskBytes},mode=700 tmpfs "$0" && exec unshare --map-user=1000 --map-group=1000 "$@"`,
  folder,
];

test('a full disk shows in /readyz with its cause, and what was refused meanwhile arrives once there is room', async () => {
  const folder = scratchFolder();
  const doorsill = await ownDeployment();
  const { linear } = doorsill;
  const local = { DOORSILL_DATA_DIR: folder, DATABASE_URL: undefined, TEMPORAL_ADDRESS: undefined };
  const command = [packageFile('dist/cli/main.js'), 'start'];
  const program = new Program(command, { ...doorsill.settings, ...local }, withSmallDisk(folder));
  doorsill.programs.push(program);
  const url = String((await program.logged('Doorsill is ready')).url);
  await program.logged('Sweep ended');
  linear.webhookUrl = `${url}/webhooks`;
  const { token } = await new DoorsillClient(url, doorsill.adminToken).addAgent({ handle: 'lead' });
  const readiness = async () => (await fetch(`${url}/readyz`)).text();
  expect(await readiness()).toBe('{"status":"ready"}');

  const disk = `/proc/${program.child.pid}/root${folder}`;
  const { blocks, bsize } = await statfs(disk);
  expect(blocks * bsize).toBe(diskBytes);
  await expect(writeFile(`${disk}/filler`, Buffer.alloc(diskBytes))).rejects.toThrow('ENOSPC');
  await expect.poll(readiness).toMatch(/Postgres's disk is full.*data directory is full/);

  // Temporal goes on until it has used up the space that its files hold.
  const { delegation } = linearStory(doorsill);
  let refused;
  do refused = delegation(`${crypto.randomUUID()} ${'x'.repeat(60_000)}`);
  while ((await linear.deliver(refused)).status === 200);
  await expect.poll(readiness).toContain('Temporal answers, but stores no workflow');

  await rm(`${disk}/filler`);
  await expect.poll(readiness).toBe('{"status":"ready"}');
  await expect.poll(() => linear.session(refused.sessionId).externalUrls).toHaveLength(1);
  expect(await new DoorsillClient(url, token).takeTurn(60)).toBeDefined();
});
