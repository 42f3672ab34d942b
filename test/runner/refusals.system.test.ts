import { describe, expect, test } from 'vitest';
import type { Program } from '../support/program.js';
import { runnerScene, script, untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

/** The one line that the runner exits with. */
async function lastWord(runner: Program): Promise<string> {
  expect(await runner.exited).toBe(1);
  expect(runner.stderr.trim().split('\n')).toHaveLength(1);
  return runner.stderr;
}

describe('one clear message, and no attempt lost, comes of', () => {
  test('a command that is missing, cannot be run or cannot be read', async () => {
    const { run, start, inbox, directory } = await runnerScene(doorsill);
    await start('Waiting work.');
    expect(await lastWord(run(['--acp', 'goose'], { PATH: directory }))).toContain('`goose acp` was not found');
    expect(await lastWord(run(['--exec', 'no-such-agent -p']))).toContain('`no-such-agent -p` was not found');
    expect(await lastWord(run(['--exec', directory]))).toContain('is not executable');
    expect(await lastWord(run(['--exec', "echo 'open"]))).toContain('Check its quoting');
    expect(await inbox()).toEqual(untouched);
  });

  test("a token that is missing, wrong, or not an agent's", async () => {
    const { run, start, inbox, personToken } = await runnerScene(doorsill);
    await start('Waiting work.');
    const using = (token?: string) => lastWord(run(['--exec', 'cat'], { DOORSILL_TOKEN: token }));
    expect(await Promise.all([undefined, 'wrong', doorsill.adminToken, personToken].map(using))).toEqual([
      expect.stringContaining('DOORSILL_TOKEN is not set'),
      expect.stringContaining('does not accept DOORSILL_TOKEN'),
      expect.stringContaining('is the admin token'),
      expect.stringContaining("is a user's token"),
    ]);
    expect(await inbox()).toEqual(untouched);
  });

  test('an agent that needs a login, until the operator names the method', async () => {
    const { run, acp, start, turns, reply } = await runnerScene(doorsill);
    const topic = await start('Waiting work.');
    expect(await lastWord(run(acp('login')))).toMatch(/needs a login.*--auth-method with one of: api-key/);
    expect(await turns(topic)).toEqual([]);

    run([...acp('login'), '--auth-method', 'api-key']);
    expect(await reply(topic)).toBe('Done.');
  });

  test('a login that runs out in mid-turn', async () => {
    const { run, acp, start, inbox } = await runnerScene(doorsill);
    await start(script(['fail', -32000, 'Token expired']));
    expect(await lastWord(run(acp()))).toMatch(/needs a login.*Token expired/);
    expect(await inbox()).toEqual(untouched);
  });

  test('a command that does not speak our version of ACP, or any', async () => {
    const { run, acp, start, turns } = await runnerScene(doorsill);
    const topic = await start('Waiting work.');
    expect(await Promise.all([run(acp('version-9')), run(['--acp', 'echo hello'])].map(lastWord))).toEqual([
      expect.stringContaining('speaks version 9 of ACP'),
      expect.stringContaining('did not start as an ACP agent'),
    ]);
    expect(await turns(topic)).toEqual([]);
  });

  test("a URL that is not Doorsill's, or a --repo that is not a clone", async () => {
    const { run, directory } = await runnerScene(doorsill);
    const runners = [
      run(['--exec', 'cat'], { DOORSILL_URL: `${doorsill.url}/elsewhere` }),
      run(['--exec', 'cat', '--repo', directory]),
    ];
    expect(await Promise.all(runners.map(lastWord))).toEqual([
      expect.stringContaining('does not answer as Doorsill does'),
      expect.stringContaining('must be a git clone'),
    ]);
  });
});

test('a runner whose token is rotated exits, and says why', async () => {
  const { run, start, agent } = await runnerScene(doorsill);
  const runner = run(['--exec', 'cat']);
  await runner.logged('Waiting for work');
  await doorsill.admin.rotateToken(agent.handle);
  await start('Waiting work.');
  expect(await lastWord(runner)).toContain('does not accept DOORSILL_TOKEN');
});
