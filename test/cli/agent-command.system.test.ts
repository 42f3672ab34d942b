import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { closedPort } from '../support/closed-port.js';
import type { Settings } from '../support/program.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { admin } = doorsill;
const dataDir = await mkdtemp(join(tmpdir(), 'doorsill-cli-'));
afterAll(() => rm(dataDir, { recursive: true }));

beforeEach(async () => {
  for (const { handle } of (await admin.listAgents()).reverse()) await admin.removeAgent(handle);
});

async function agent(commandLine: string, settings: Settings = {}) {
  const server = { DOORSILL_URL: doorsill.url, DOORSILL_DATA_DIR: dataDir };
  const program = doorsill.run(['agent', ...commandLine.split(' ')], { ...server, ...settings });
  return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
}

/** One line, so no stack trace. */
const failure = (line: RegExp) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^.*${line.source}.*\n$`)),
});
const poll = (printedToken: string) => new DoorsillClient(doorsill.url, printedToken.trim()).takeTurn();

test('add prints a working token, and nothing else, on standard output', async () => {
  const added = await agent('add boss');
  expect(added).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^\S+\n$/),
    stderr: expect.stringContaining('@boss'),
  });
  await expect(poll(added.stdout)).resolves.toBeUndefined();
});

test('list draws the tree that add built', async () => {
  for (const handle of ['boss', 'web', 'api']) await doorsill.addAgent(handle);
  const added = await agent('add css --role peer --parent web --json');
  expect(JSON.parse(added.stdout)).toMatchObject({ handle: 'css', role: 'peer', token: expect.any(String) });

  expect((await agent('list')).stdout.split('\n')).toEqual([
    'AGENT    ROLE        PENDING  LEASED  PARKED  LIMITS',
    'boss     supervisor  0        0       0',
    '  web    manager     0        0       0',
    '    css  peer        0        0       0',
    '  api    manager     0        0       0',
    '',
  ]);
  expect(JSON.parse((await agent('list --json')).stdout)).toEqual(await admin.listAgents());
});

test('rotate-token prints a token that replaces the old one', async () => {
  const boss = await doorsill.addAgent('boss');
  await expect(poll((await agent('rotate-token @boss')).stdout)).resolves.toBeUndefined();
  await expect(boss.takeTurn()).rejects.toMatchObject({ status: 401 });
});

test('remove takes a supervisor that has nothing, and list then says how to add one', async () => {
  await doorsill.addAgent('boss');
  expect(await agent('remove boss')).toMatchObject({ code: 0, stdout: expect.stringContaining('Removed boss') });
  expect((await agent('list')).stdout).toContain('doorsill agent add NAME');
});

test('the first agent cannot be a peer', async () => {
  expect(await agent('add helper --role peer')).toEqual(failure(/first agent is the supervisor/));
});

test('of agents added at once to an empty roster, one is the supervisor', async () => {
  await Promise.all([1, 2, 3, 4].map(() => doorsill.addAgent()));
  const roster = await admin.listAgents();
  expect(roster.filter(({ parent }) => parent === null)).toHaveLength(1);
});

test.each([
  ['add boss', /boss is taken/],
  ['add linear', /reserved/],
  ['add a/b', /letters, digits/],
  ['add web --parent nobody', /no agent named nobody/],
  ['remove nobody', /no agent named nobody/],
  ['rotate-token nobody', /no agent named nobody/],
])('"agent %s" fails with its cause', async (commandLine, cause) => {
  await doorsill.addAgent('boss');
  expect(await agent(commandLine)).toEqual(failure(cause));
});

test('an unknown role is refused with the choices', async () => {
  expect(await agent('add web --role boss')).toMatchObject({ code: 1, stderr: expect.stringMatching(/manager, peer/) });
});

test('DOORSILL_TOKEN comes before the admin token, and can be a file', async () => {
  const file = join(dataDir, 'agent-token');
  await writeFile(file, `${(await doorsill.addAgent('boss')).token}\n`);
  expect(await agent('list', { DOORSILL_TOKEN_FILE: file })).toEqual(
    failure(/needs a user's token, or the admin token/),
  );
});

test.each([
  ['no token', { DOORSILL_ADMIN_TOKEN: undefined }, /Set DOORSILL_TOKEN/],
  ['a wrong token', { DOORSILL_TOKEN: 'wrong' }, /token is not valid/],
  ['a missing token file', { DOORSILL_TOKEN_FILE: join(dataDir, 'none') }, /DOORSILL_TOKEN_FILE could not be read/],
])('with %s, the error says so', async (_name, settings, cause) => {
  expect(await agent('list', settings)).toEqual(failure(cause));
});

test('with no server, the error names the address and the fix', async () => {
  const DOORSILL_URL = `http://${await closedPort()}`;
  expect(await agent('list', { DOORSILL_URL })).toEqual(failure(new RegExp(`${DOORSILL_URL}.*set DOORSILL_URL`)));
});
