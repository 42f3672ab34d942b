import { expect, test } from 'vitest';
import { runnerScene, script, type Step } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);

/** A person writes while the agent plays these steps. */
async function steered(steps: Step[], ...traits: string[]) {
  const scene = await runnerScene(doorsill);
  scene.run(scene.acp('resume', ...traits));
  const topic = await scene.start(script(...steps));
  await scene.seen('waiting');
  await scene.person.postMessage(topic, 'Use tabs.');
  const timesPrompted = () => scene.recorded('session/prompt').filter(({ text }) => text.includes('Use tabs.')).length;
  return { ...scene, topic, timesPrompted };
}

const answer: Step = ['say', 'Tabs it is.'];
const idle: Step = ['notify', '_claude/sdkMessage', { message: { subtype: 'session_state_changed', state: 'idle' } }];

test('a message reaches the agent during its turn, and the log says so', async () => {
  const { topic, reply, seen, ended, person } = await steered([['steer', 'injected'], answer], 'steering', 'codex');
  expect(await reply(topic)).toBe('Tabs it is.');
  expect(await seen('steer')).toMatchObject({
    text: expect.stringMatching(/^[^/].*Use tabs\./s),
    _meta: { steering: { idleBehavior: 'promptRequired' } },
  });
  await expect.poll(async () => (await person.getTopic(topic)).inbox.pending).toBe(0);
  const { id } = await ended(topic);
  await expect.poll(() => person.readLog(id)).toMatchObject([{ text: 'A new message was passed to the agent.\n' }]);
});

test.each<[string, Step[], number, string[]]>([
  ['is taken', [['steer', 'injected', 'late'], answer], 0, []],
  ['finds the agent idle', [['steer', 'promptRequired', 'late'], answer], 1, []],
  ['is refused', [['steer', 'failed', 'late'], answer], 1, []],
  ['is taken too late for Codex to act on it', [answer, ['steer', 'injected']], 1, ['codex']],
])('a steer that races the end of its turn, and %s, is heard once', async (_name, steps, prompts, traits) => {
  const { topic, reply, person, recorded, timesPrompted, turns } = await steered(steps, 'steering', ...traits);
  await reply(topic, 1 + prompts);
  // Anything left over would come with this, or before it.
  await person.postMessage(topic, script(['say', 'The end.']));
  expect(await reply(topic, 2 + prompts)).toBe('The end.');

  expect(recorded('steer').filter(({ text }) => text.includes('Use tabs.'))).toHaveLength(1);
  expect(timesPrompted()).toBe(prompts);
  expect((await turns(topic)).filter(({ state }) => state !== 'completed')).toEqual([]);
});

test('work that a steer starts in an idle agent is seen out under the same lease', async () => {
  const later: Step = ['later', ['waitFor', 'go'], answer, idle];
  const { topic, reply, seen, open, person } = await steered([['steer', 'startedNewTurn', 'late'], later], 'steering');
  await seen('waiting', 2);
  const [turn] = await person.listTurns(topic);
  await expect.poll(() => person.readLog(turn!.id)).toHaveLength(1);
  open('go');
  expect(await reply(topic)).toBe('Tabs it is.');
  expect(await person.listTurns(topic)).toMatchObject([{ state: 'completed' }]);
});

test('a steer comes again if its turn fails', async () => {
  const { seen } = await steered(
    [
      ['steer', 'injected'],
      ['fail', -32603, 'Broken'],
    ],
    'steering',
  );
  expect((await seen('session/prompt', 2)).text).toContain('Use tabs.');
});

test('an agent that takes no steers is sent none, and an interrupt gives it the message in the same session', async () => {
  const { topic, person, seen, recorded } = await steered([['waitFor', 'never']]);
  expect(await person.interruptTopic(topic)).toBe(true);
  const [first, second] = [await seen('session/prompt'), await seen('session/prompt', 2)];
  expect(second).toMatchObject({ sessionId: first.sessionId, text: expect.stringMatching(/never.*Use tabs\./s) });
  expect(recorded('steer')).toEqual([]);
});
