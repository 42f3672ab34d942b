import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runnerScene, script, type Step, untouched } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

/** While the outage lasts, the scripted agent plays these steps for every prompt. */
function beginOutage(directory: string, ...steps: Step[]): () => void {
  writeFileSync(join(directory, 'outage'), JSON.stringify(steps));
  return () => rmSync(join(directory, 'outage'));
}

test.each([
  ['echo Working.; echo "No slot for $DOORSILL_TOKEN"; echo Noise >&2', 'No slot for [DOORSILL_TOKEN]'],
  ['echo "The build is busy." >&2', 'The build is busy.'],
  ['true', 'The agent asked to try again later.'],
])('a command that runs `%s` and exits with 75 defers its own topic, as "%s"', async (command, reason) => {
  const { run, start, reply, wait, tryNow, open, inbox, directory } = await runnerScene(doorsill);
  run(['--exec', `[ -e ${directory}/ready ] && exec echo "Attempt $DOORSILL_ATTEMPT"; ${command}; exit 75`]);
  const topic = await start('Go.');

  expect(await wait()).toMatchObject({ reason, until: null, topic: expect.anything() });
  expect(await inbox()).toEqual(untouched);
  open('ready');
  await tryNow();
  expect(await reply(topic)).toBe('Attempt 1');
});

test('an agent at its limit waits until the reset, and after its runner is killed each topic goes on in its own session', async () => {
  const { run, acp, start, reply, replies, wait, tryNow, person, recorded, directory } = await runnerScene(doorsill);
  const flags = [...acp('claude', 'resume'), '--concurrency', '1'];
  const runner = run(flags);
  const topics = [await start('Chore 0.'), await start('Chore 1.'), await start('Chore 2.')];
  await Promise.all(topics.map((topic) => reply(topic)));

  const resetsAt = Math.round(Date.now() / 1000) + 5 * 3600;
  const _meta = { '_claude/rateLimit': { status: 'rejected', resetsAt } };
  const endOutage = beginOutage(
    directory,
    ['update', { sessionUpdate: 'usage_update', used: 1, size: 2, _meta }],
    ['fail', -32603, 'Internal error', { errorKind: 'rate_limit' }],
  );
  for (const [index, topic] of topics.entries()) await person.postMessage(topic, `Chore ${index} again.`);
  const { topic: onlyTopic, until } = await wait();
  expect([onlyTopic, Date.parse(until!)]).toEqual([null, resetsAt * 1000]);

  await runner.stop('SIGKILL');
  endOutage();
  run(flags);
  await tryNow();
  await Promise.all(topics.map((topic) => reply(topic, 2)));

  const prompts = recorded('session/prompt');
  expect(prompts).toHaveLength(topics.length * 2 + 1);
  for (const [index, topic] of topics.entries()) {
    const own = prompts.filter(({ text }) => text.includes(`Chore ${index}`));
    expect(new Set(own.map(({ sessionId }) => sessionId)).size).toBe(1);
    expect(await replies(topic)).toHaveLength(2);
  }
});

describe.each<[string, Step[]]>([
  ['opencode', [['fail', -32603, 'Refused', { errorName: 'APIError' }]]],
  [
    'codex',
    [
      ['update', { sessionUpdate: 'session_info_update', _meta: { codex: { threadStatus: { type: 'systemError' } } } }],
      ['say', 'Refused'],
    ],
  ],
])('an error that %s does not explain', (name, steps) => {
  test('fails the turn if a blank session works, and defers all work if that fails too', async () => {
    const { run, acp, start, ended, wait, waits, person, directory } = await runnerScene(doorsill);
    run(acp(name, 'resume'));
    const faulty = await start(script(...steps));
    expect(await ended(faulty)).toMatchObject({ state: 'failed', error: expect.stringContaining('Refused') });
    await person.stopTopic(faulty);
    expect(await waits()).toEqual([]);

    beginOutage(directory, ...steps);
    await start('Hello.');
    expect(await wait()).toMatchObject({ topic: null, reason: expect.stringContaining('not taking requests') });
  });
});
