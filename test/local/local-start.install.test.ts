import { mkdtemp, readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { linearSettings } from '../../src/demo/stand-in-settings.js';
import { removeDataDir } from '../../src/local/data-dir.js';
import { isRunning } from '../../src/local/process-identity.js';
import { startLinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import { publicUrl } from '../support/deployment.js';
import { doorsill, type Program, type Settings } from '../support/program.js';
import { nextTurn, texts } from '../support/turn-scenes.js';
import { serverIdentity } from './probes.js';

/** A data directory, and commands that are told of nothing else. */
async function installation() {
  const dataDir = await mkdtemp(join(tmpdir(), 'doorsill-start-'));
  const programs: Program[] = [];
  onTestFinished(async () => {
    await Promise.all(programs.map((program) => program.stop('SIGKILL')));
    await removeDataDir(dataDir);
  });

  function run(commandLine: string[], settings?: Settings): Program {
    const program = doorsill(commandLine, { DOORSILL_DATA_DIR: dataDir, DOORSILL_PORT: '0', ...settings });
    programs.push(program);
    return program;
  }

  return {
    dataDir,
    run,
    servers: () => [serverIdentity(dataDir, 'Postgres'), serverIdentity(dataDir, 'Temporal')],
    async start(settings?: Settings) {
      const program = run(['start'], settings);
      const { url, temporalUiUrl } = await program.logged('Doorsill is ready');
      return { program, url: String(url), temporalUiUrl: String(temporalUiUrl) };
    },
    async agent(...commandLine: string[]) {
      const program = run(['agent', ...commandLine]);
      if ((await program.exited) !== 0) throw new Error(program.stderr);
      return program.stdout.trim();
    },
  };
}

test('two data directories run side by side, neither can be started twice, and Ctrl-C stops only its own', async () => {
  const [one, two] = [await installation(), await installation()];
  const [first, second] = await Promise.all([one.start(), two.start()]);
  expect((await fetch(first.temporalUiUrl)).status).toBe(200);
  expect(second.temporalUiUrl).not.toBe(first.temporalUiUrl);

  const again = one.run(['start']);
  expect(await again.exited).toBe(1);
  expect(again.stderr).toMatch(new RegExp(`pid ${first.program.child.pid}.*set DOORSILL_DATA_DIR`));

  await one.agent('add', 'boss');
  expect(await one.agent('list')).toContain('boss');
  const tokenFile = join(one.dataDir, 'admin-token');
  expect((await stat(tokenFile)).mode & 0o777).toBe(0o600);
  expect(first.program.output).not.toContain(await readFile(tokenFile, 'utf8'));

  expect(await first.program.stop('SIGINT')).toBe(0);
  expect([...one.servers(), ...two.servers()].map(isRunning)).toEqual([false, false, true, true]);
  expect(await two.agent('list')).toContain('No agents yet');
});

test('after kill -9 the next start has the agents and the pending item, and Linear gets the reply', async () => {
  const linear = await startLinearStandIn();
  onTestFinished(() => linear.close());
  const settings = { DOORSILL_PUBLIC_URL: publicUrl, ...linearSettings(linear) };
  const here = await installation();
  const killed = await here.start(settings);
  const token = await here.agent('add', 'boss');
  linear.webhookUrl = `${killed.url}/webhooks`;
  const delegation = linear.delegate(linear.createIssue(), { promptContext: 'Survive.' });
  await linear.deliver(delegation);
  await expect.poll(() => linear.session(delegation.sessionId).externalUrls).toHaveLength(1);
  const orphans = here.servers();
  await killed.program.stop('SIGKILL');

  const { url } = await here.start(settings);
  expect(orphans.map(isRunning)).toEqual([false, false]);
  expect(await here.agent('list')).toMatch(/boss +supervisor +1 /);
  const agent = new DoorsillClient(url, token);
  const turn = await nextTurn(agent);
  expect(texts(turn)).toEqual(['Survive.']);
  await agent.completeTurn(turn.id, 'Survived.');
  await expect.poll(() => linear.session(delegation.sessionId).status).toBe('complete');
  const { activities } = linear.session(delegation.sessionId);
  // The action is skipped if the turn ends before it is sent.
  expect(activities.map(({ content }) => content).filter(({ type }) => type !== 'action')).toMatchObject([
    { type: 'thought' },
    { type: 'response', body: 'Survived.' },
  ]);
});
