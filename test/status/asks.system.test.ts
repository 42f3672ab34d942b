import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { answerAsk } from '../../src/conversations/answer-ask.js';
import { getAsk } from '../../src/conversations/asks.js';
import { say } from '../../src/conversations/say.js';
import { handOff } from '../../src/routing/hand-off.js';
import { sessionLane } from '../support/session-lane.js';
import { said, sessionScenes, stopped } from '../support/session-scenes.js';

const lane = await sessionLane();
const { linear, db, deliver, pass } = lane;
const { working, newAgent, newUser, tell } = sessionScenes(lane);
const user = await newUser();
const which = { text: 'Which database?', options: [{ value: 'pg', label: 'Postgres' }, { value: 'sqlite' }] };
const askNow = async ({ id }: { id: string }) => (await getAsk(db, id)).ask;

/** The agent has asked, and ended its turn to wait. */
async function asking(...questions: (typeof which)[]) {
  const scene = await working();
  const ask = await scene.agent.ask(scene.turn, ...questions);
  await scene.agent.complete(scene.turn, 'I have asked.');
  return { ...scene, ask };
}

test('one question shows with its options, and nothing closes it while it is open', async () => {
  const { sessionId, seen } = await asking(which);
  await pass(60 * 60_000);
  expect(seen().status).toBe('awaitingInput');
  expect(linear.session(sessionId).activities.at(-1)).toMatchObject({
    content: { type: 'elicitation', body: 'Which database?' },
    signal: 'select',
    signalMetadata: { options: which.options },
  });
});

test('a turn that only asks is not said to have had no reply', async () => {
  const { agent, turn, prompt, seen } = await working();
  await agent.ask(turn, which);
  await agent.complete(turn);
  await deliver(prompt('postgres'));
  expect(seen().activities.slice(2)).toEqual(['elicitation: Which database?', 'thought']);
});

test('several questions show as text, and one reply answers them all', async () => {
  const { ask, sessionId, prompt } = await asking(which, { text: 'By when?', options: [] });
  const shown = linear.session(sessionId).activities.at(-1);
  expect(shown?.content.body).toBe('Which database?\n\n- pg: Postgres\n- sqlite\n\nBy when?');
  expect(shown?.signal).toBeUndefined();
  await deliver(prompt('Postgres, by Friday'));
  expect(await askNow(ask)).toMatchObject({ state: 'answered', answers: ['Postgres, by Friday'] });
});

test('an answer in Linear settles the ask in Doorsill, and the agent goes on', async () => {
  const { agent, ask, prompt, seen } = await asking(which);
  await deliver(prompt('postgres', 'Grace'));
  expect(await askNow(ask)).toMatchObject({ state: 'answered', answers: ['pg'], answeredBy: 'Grace' });
  expect(seen().status).toBe('active');
  await expect(answerAsk(db, user, ask.id, ['sqlite'])).rejects.toThrow('Grace has already answered it');

  expect(said(await agent.answer())).toEqual(['postgres']);
  expect(seen().activities.slice(2)).toEqual([
    'elicitation: Which database?',
    'response: I have asked.',
    'thought',
    'action: Working',
    'response: Done.',
  ]);
});

test('an answer in Doorsill settles it in Linear, which then gets the reply', async () => {
  const { agent, ask, seen } = await asking(which);
  await answerAsk(db, user, ask.id, ['sqlite']);
  await tell(ask.topicId);
  expect(seen().status).toBe('active');
  await agent.answer('SQLite it is.');
  expect(seen().activities.at(-1)).toBe('response: SQLite it is.');
});

test('a follow-up that Linear held from before the question does not answer it, and it is asked again', async () => {
  const { agent, turn, sessionId, seen } = await working();
  linear.followUp(sessionId, 'By the way.');
  const ask = await agent.ask(turn, which);
  await deliver(linear.outbox.findLast(({ body }) => body.action === 'prompted')!);
  expect((await askNow(ask)).state).toBe('open');
  expect(seen().status).toBe('awaitingInput');
});

test('a replayed answer does not answer the next ask', async () => {
  const { agent, prompt, seen } = await asking(which);
  const answer = prompt('pg');
  await deliver(answer);
  const next = await agent.ask(await agent.take(), which);
  await deliver(answer);
  expect((await askNow(next)).state).toBe('open');
  expect(seen().status).toBe('awaitingInput');
});

describe('a permission', () => {
  test("is granted by the session's creator choosing the option, and makes no new turn", async () => {
    const { agent, turn, prompt, seen } = await working();
    const ask = await agent.askPermission(turn);
    await deliver(prompt('Allow once'));
    expect(await askNow(ask)).toMatchObject({ state: 'answered', answers: ['allow'] });
    expect(seen().status).toBe('active');
    await agent.complete(turn, 'Ran it.');
    expect(await agent.poll()).toBeUndefined();
    expect(seen().status).toBe('complete');
  });

  test('is not granted by anyone else in Linear, and is asked again', async () => {
    const { agent, turn, prompt, seen } = await working();
    const ask = await agent.askPermission(turn);
    await deliver(prompt('allow', 'Someone Else'));
    expect((await askNow(ask)).state).toBe('open');
    expect(seen().status).toBe('awaitingInput');
    expect(seen().activities.at(-1)).toMatch(/^elicitation: This still needs an answer[^]*Run it\?$/);
  });

  test('is not granted by other words, which the agent hears next', async () => {
    const { agent, turn, prompt } = await working();
    const ask = await agent.askPermission(turn);
    await deliver(prompt('Do not allow that'));
    expect((await askNow(ask)).answers).toEqual(['Do not allow that']);
    await agent.complete(turn);
    expect(said(await agent.take())).toEqual(['Do not allow that']);
  });

  test('is not granted by an answer to the one that was shown before it', async () => {
    const { agent, turn, prompt, seen } = await working();
    const first = await agent.askPermission(turn, 'List the files?');
    const second = await agent.askPermission(turn, 'Delete the files?');
    const late = prompt('allow');
    await answerAsk(db, user, first.id, ['allow']);
    await deliver(late);
    expect((await askNow(second)).state).toBe('open');
    expect(seen().activities.at(-1)).toBe('elicitation: Delete the files?');
  });
});

describe('an ask is closed in Linear when it is abandoned', () => {
  test('by the end of the turn that waited for it', async () => {
    const { agent, turn, seen } = await working();
    const ask = await agent.askPermission(turn);
    await agent.complete(turn, 'I did without.');
    expect((await askNow(ask)).state).toBe('abandoned');
    expect(seen().activities.at(-1)).toBe('response: I did without.');
  });

  test('by a stop', async () => {
    const { ask, stop, seen } = await asking(which);
    await deliver(stop());
    expect((await askNow(ask)).state).toBe('abandoned');
    expect(seen().activities.at(-1)).toBe(stopped);
  });

  test('by a message in Doorsill', async () => {
    const { ask, seen } = await asking(which);
    await say(db, user, { topicId: ask.topicId }, { text: 'Never mind.', requestId: randomUUID() });
    await tell(ask.topicId);
    expect((await askNow(ask)).state).toBe('abandoned');
    expect(seen().status).toBe('complete');
  });

  test('by a hand-off, and the new Manager answers', async () => {
    const { ask, seen } = await asking(which);
    const next = await newAgent();
    await lane.wake((await handOff(db, ask.topicId, next.handle, 'admin')).toWake);
    await next.answer('I know which.');
    expect((await askNow(ask)).state).toBe('abandoned');
    expect(seen().activities.at(-1)).toBe('response: I know which.');
  });

  test('although the call that showed it seemed to fail', async () => {
    const { agent, turn, seen } = await working();
    await agent.complete(turn, 'Done.');
    linear.fail({ kind: 'fail-after-write', times: 1 });
    await agent.ask(turn, which);
    expect(seen().status).toBe('awaitingInput');
    await say(db, user, { topicId: turn.topic.id }, { text: 'Never mind.', requestId: randomUUID() });
    await tell(turn.topic.id);
    expect(seen().status).toBe('complete');
  });
});
