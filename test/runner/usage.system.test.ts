import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runnerScene, script, type Step } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

const tokens = { usage: { inputTokens: 100, outputTokens: 20, cachedReadTokens: 5, totalTokens: 125 } };
const named = { _meta: { quota: { model_usage: [{ model: 'scripted-1' }] } } };
const spending = (dollars: number) =>
  script(['spend', dollars], ['say', 'Done.'], ['end', 'end_turn', { ...tokens, ...named }]);

test("each turn is charged its own cost, through a restart and from an earlier release's state", async () => {
  const { run, acp, start, reply, turns, person, directory } = await runnerScene(doorsill);
  const first = run(acp('resume'));
  const topic = await start(spending(1));
  async function spend(dollars: number, nth: number): Promise<void> {
    await person.postMessage(topic, spending(dollars));
    await reply(topic, nth);
  }
  await reply(topic);
  expect((await turns(topic))[0]!.usage).toEqual({
    costUsd: 1,
    inputTokens: 100,
    outputTokens: 20,
    cachedTokens: 5,
    model: 'scripted-1',
  });
  await spend(2, 2);
  await first.stop('SIGKILL');
  const second = run(acp('resume'));
  await spend(4, 3);
  await second.stop();

  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  const file = join(
    directory,
    files.find((name) => name.endsWith(`${topic}.json`))!,
  );
  const { id, knowsTopic, itemIds, midTurn } = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ id, knowsTopic, itemIds, midTurn }));
  run(acp('resume'));
  await spend(8, 4);
  await spend(16, 5);

  expect((await turns(topic)).map(({ usage }) => usage?.costUsd)).toEqual([1, 2, 4, null, 16]);
  expect((await person.getTopic(topic)).usage).toMatchObject({ costUsd: 23, inputTokens: 500 });
});

test('a turn is charged if it fails, is stopped or is deferred, and a rebuilt session starts from nothing', async () => {
  const { run, acp, start, seen, turns, ended, person } = await runnerScene(doorsill);
  run(acp());
  const costs = async (topic: string) => (await turns(topic)).map(({ usage }) => usage?.costUsd);
  const spendThen = (step: Step) => start(script(['spend', 3], step));

  const failing = await spendThen(['fail', -32603, 'Broken']);
  await ended(failing, 2);
  await person.stopTopic(failing);
  expect((await costs(failing)).slice(0, 2)).toEqual([3, 3]);

  const stopped = await spendThen(['waitFor', 'never']);
  await seen('waiting');
  await person.stopTopic(stopped);
  await expect.poll(() => costs(stopped)).toEqual([3]);

  const deferred = await spendThen(['fail', 429, 'Too many requests.']);
  await expect.poll(() => costs(deferred)).toEqual([3]);
});

test('tokens that a deferred trial reports do not end the wait', async () => {
  const { run, acp, start, wait, tryNow, person } = await runnerScene(doorsill);
  const model = { inputTokens: 100, outputTokens: 20, cacheReadInputTokens: 0, cacheCreationInputTokens: 0 };
  const message = { type: 'result', is_error: true, modelUsage: { model } };
  run(acp('claude'));
  const topic = await start(
    script(
      ['notify', '_claude/sdkMessage', { message }],
      ['fail', -32603, 'No credit', { errorKind: 'billing_error' }],
    ),
  );
  const { id } = await wait();
  await tryNow();
  await expect.poll(async () => (await person.getTopic(topic)).usage.outputTokens).toBe(40);
  expect(await wait()).toMatchObject({ id });
});

test('a command reports its usage with its own variables, and is otherwise charged nothing', async () => {
  const { run, start, ended } = await runnerScene(doorsill);
  const report = `curl -sS -o /dev/null "$DOORSILL_URL/api/v1/turns/$DOORSILL_TURN_ID/usage" \\
    -H "Authorization: Bearer $DOORSILL_TOKEN" -H 'Content-Type: application/json' -d '{"costUsd": 0.42}'`;
  run(['--exec', `if grep -q Report; then ${report}; fi; echo Done.`]);

  expect((await ended(await start('Report it.'))).usage?.costUsd).toBe(0.42);
  expect((await ended(await start('Say nothing.'))).usage?.costUsd ?? null).toBeNull();
});
