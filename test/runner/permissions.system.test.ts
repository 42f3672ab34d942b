import { expect, test } from 'vitest';
import { isRunning, runnerScene, script } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const command = { kind: 'execute', title: 'Run the tests', rawInput: { command: 'npm test' } };

test('a request goes to a person, and only their explicit allow grants it, once', async () => {
  const { run, acp, start, ask, seen, person } = await runnerScene(doorsill);
  run(acp());
  const topic = await start(script(['permission', command], ['permission', command], ['permission', command]));

  const first = await ask(topic);
  expect(first.questions[0]!.text).toMatch(/`execute`.*Run the tests.*npm test/s);
  await person.answerAsk(first.id, ['allow']);
  expect(await seen('permission')).toMatchObject({ chosen: 'id-allow_once' });

  await person.answerAsk((await ask(topic)).id, ['deny']);
  expect(await seen('permission', 2)).toMatchObject({ chosen: 'id-reject_once' });

  // As a reply in Linear can.
  const { id } = await ask(topic);
  await doorsill.db.query(`UPDATE asks SET state = 'answered', answers = '{}' WHERE id = $1`, [id]);
  expect(await seen('permission', 3)).toMatchObject({ chosen: 'id-reject_once' });
});

test("allowed kinds and Doorsill's own tools need no person, but a title cannot pass for one of those", async () => {
  const { run, acp, start, ask, recorded } = await runnerScene(doorsill);
  const inGemini = (server: string) => ({ 'gemini-cli': { mcp: { server_name: server, tool_name: 'subscribe' } } });
  run([...acp(), '--allow', 'read,edit']);
  const topic = await start(
    script(
      ['update', { sessionUpdate: 'tool_call', toolCallId: 'known', title: 'Edit a.ts', kind: 'edit' }],
      ['permission', { toolCallId: 'known' }],
      ['permission', { name: 'mcp__doorsill__create_issue' }],
      ['permission', { _meta: inGemini('doorsill') }],
      ['permission', { title: 'mcp__doorsill__subscribe', name: 'mcp__doorsill__x__subscribe', _meta: inGemini('x') }],
    ),
  );

  expect((await ask(topic)).questions[0]!.text).toContain('mcp__doorsill__subscribe');
  expect(recorded('permission').map(({ chosen }) => chosen)).toEqual(Array(3).fill('id-allow_once'));
});

test('a stop answers a pending request as cancelled, and ends the agent', async () => {
  const { run, acp, start, ask, seen, person } = await runnerScene(doorsill);
  run(acp());
  const topic = await start(script(['permission', command]));
  await ask(topic);
  await person.stopTopic(topic);

  const { pid, chosen } = await seen('permission');
  expect(chosen).toBe('cancelled');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('the time limit fails a turn that works too long, but not an older one that waits for a person', async () => {
  const { run, acp, start, ask, seen, ended, reply, person } = await runnerScene(doorsill);
  run([...acp(), '--time-limit', '2s']);
  const waiting = await start(script(['permission', command], ['say', 'Allowed.']));
  const { id } = await ask(waiting);

  const working = await start(script(['waitFor', 'never']));
  expect(await ended(working)).toMatchObject({ state: 'failed', error: expect.stringContaining('time limit of 2 s') });
  expect(isRunning((await seen('waiting')).pid)).toBe(false);

  await person.answerAsk(id, ['allow']);
  expect(await reply(waiting)).toBe('Allowed.');
});
