import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runAgent } from '../../src/runner/index.js';
import { holding, topicLock } from '../support/held-locks.js';
import { isRunning, runnerScene } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

test('a command reads the history and the prompt, and what a person wrote is never run', async () => {
  const { run, start, reply, person, directory } = await runnerScene(doorsill);
  const hostile = `'"; $(touch ${directory}/ran) \`touch ${directory}/ran\``;
  const runner = run(['--exec', `cat > ${directory}/input; printf 'About %s' "$DOORSILL_TOPIC_NAME"`]);
  const topic = await start(hostile, hostile);
  expect(await reply(topic)).toBe(`About ${hostile}`);

  await person.postMessage(topic, 'The second.');
  await reply(topic, 2);
  expect(readFileSync(join(directory, 'input'), 'utf8')).toMatch(/^The conversation so far.*touch.*The second/s);
  expect(existsSync(join(directory, 'ran'))).toBe(false);
  await runner.stop();

  run(['--exec', 'cat', '--no-history']);
  await person.postMessage(topic, 'The third.');
  expect(await reply(topic, 3)).toMatch(/^You are(?!.*The second).*The third/s);
});

test('a command that exits non-zero fails the turn, and its standard error is logged without the token', async () => {
  const { run, start, ended, person } = await runnerScene(doorsill);
  run(['--exec', 'echo "No model for $DOORSILL_TOKEN" >&2; exit 3']);
  const { id, state, error } = await ended(await start('x'.repeat(500_000)));

  expect([state, error]).toEqual(['failed', 'The agent exited with code 3.\n\nNo model for [DOORSILL_TOKEN]']);
  await expect.poll(() => person.readLog(id)).toMatchObject([{ text: 'No model for [DOORSILL_TOKEN]\n' }]);
});

test('a command that floods its output and leaves a child behind still completes, and the child is ended', async () => {
  const { run, start, reply, directory } = await runnerScene(doorsill);
  const flood = 'yes | head -c 9000000';
  run(['--exec', `sleep 300 & echo $! > ${directory}/pid; ${flood} >&2; ${flood}`]);

  expect(await reply(await start('Go.'))).toHaveLength(500_000);
  expect(isRunning(Number(readFileSync(join(directory, 'pid'), 'utf8')))).toBe(false);
});

test("an agent inherits the user's keys and none of the server's secrets", async () => {
  const { run, acp, start, reply, recorded, agent, directory } = await runnerScene(doorsill);
  const secrets = `DOORSILL_ADMIN_TOKEN DATABASE_URL TEMPORAL_API_KEY TEMPORAL_ADDRESS LINEAR_WEBHOOK_SIGNING_SECRET
    LINEAR_OAUTH_CLIENT_SECRET LINEAR_SIGN_IN_CLIENT_SECRET GITHUB_APP_PRIVATE_KEY GITHUB_REVIEW_APP_PRIVATE_KEY
    GITHUB_WEBHOOK_SECRET GITHUB_PAT`.split(/\s+/);
  const own = { GITHUB_TOKEN: 'mine', GITHUB_PATH: '/ci', SSH_AUTH_SOCK: '/socket', GEMINI_API_KEY: 'key' };
  const serversOwn = (environment: object) =>
    Object.keys(environment).filter((name) => secrets.includes(name.replace(/_FILE$/, '')));

  const asValues = Object.fromEntries(secrets.map((name) => [name, 'secret']));
  const runner = run(['--exec', `'${process.execPath}' -p 'JSON.stringify(process.env)'`], { ...asValues, ...own });
  const topic = await start('Go.');
  const ofCommand = JSON.parse(await reply(topic));
  expect(serversOwn(ofCommand)).toEqual([]);
  expect(ofCommand).toMatchObject({
    ...own,
    DOORSILL_MCP_URL: `${doorsill.url}/mcp`,
    DOORSILL_TOKEN: '[DOORSILL_TOKEN]',
    DOORSILL_TOPIC_ID: topic,
    DOORSILL_ATTEMPT: '1',
  });
  await runner.stop();

  const asFiles = Object.fromEntries(secrets.map((name) => [`${name}_FILE`, '/secret']));
  const tokenFile = { DOORSILL_TOKEN: undefined, DOORSILL_TOKEN_FILE: join(directory, 'token') };
  writeFileSync(tokenFile.DOORSILL_TOKEN_FILE, `${agent.token}\n`);
  await run(acp(), { ...asFiles, ...own, ...tokenFile, DOORSILL_ADMIN_TOKEN: undefined }).logged('Waiting for work');
  const ofAgent = recorded('session/new')[0]!.environment as object;
  expect(serversOwn(ofAgent)).toEqual([]);
  expect(ofAgent).toMatchObject(own);
  expect(ofAgent).not.toHaveProperty('DOORSILL_TOKEN_FILE');
});

test('the runner works in-process until its signal aborts', async () => {
  const { start, reply, agent, directory } = await runnerScene(doorsill);
  const stopping = new AbortController();
  const running = runAgent(
    {
      url: doorsill.url,
      token: agent.token,
      agent: { exec: 'pwd' },
      environment: {},
      directory,
      stateDir: directory,
      log: { info() {}, warn() {} },
    },
    stopping.signal,
  );
  expect(await reply(await start('Where are you?'))).toBe(directory);
  stopping.abort();
  await expect(running).resolves.toBeUndefined();
});

test('a runner with a backlog leases several turns at once', async () => {
  const { run, start, reply } = await runnerScene(doorsill);
  const topics = [];
  for (const text of ['One.', 'Two.', 'Slow.', 'Four.']) topics.push(await start(text));
  await holding(doorsill.db, topicLock(topics[2]), async () => {
    run(['--exec', 'echo Done.']);
    expect(await reply(topics[3])).toBe('Done.');
  });
  expect(await reply(topics[2])).toBe('Done.');
});
