import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { say } from '../../src/conversations/say.js';
import { stopTopicNow } from '../../src/routing/stop-topic.js';
import { listTurns } from '../../src/turns/turn-log.js';
import { sessionLane } from '../support/session-lane.js';
import { said, seenIn, sessionScenes, stopped } from '../support/session-scenes.js';

const lane = await sessionLane();
const { linear, db, deliver } = lane;
const { delegated, working, ownedIssue, newUser } = sessionScenes(lane);
const dropped = expect.stringMatching(/^response: This was written before the work was stopped/);
const orders = ['012', '021', '102', '120', '201', '210'];
const inOrder = <Item>(order: string, items: Item[]) => order.split('').map((index) => items[Number(index)]!);

describe.each(['a stop', 'an un-delegation'])('%s', (kind) => {
  const halt = ({ issue, sessionId }: { issue: ReturnType<typeof linear.createIssue>; sessionId: string }) =>
    kind === 'a stop' ? linear.prompt(sessionId, 'Stop', { signal: 'stop' }) : linear.undelegate(issue);

  test('cancels the turn and drops what waits, with one response, and a later prompt resumes the topic', async () => {
    const scene = await working();
    const { agent, turn, prompt, seen } = scene;
    await deliver(prompt('Queued.'), halt(scene));
    expect((await listTurns(db, turn.topic.id)).items).toMatchObject([{ state: 'cancelled' }]);
    await agent.complete(turn, 'Too late.');
    expect(await agent.poll()).toBeUndefined();
    expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'action: Working', 'thought', stopped] });

    await deliver(prompt('Go on.'));
    const resumed = await agent.answer();
    expect([resumed.topic.id, said(resumed)]).toEqual([turn.topic.id, ['Go on.']]);
    expect(seen().activities.at(-1)).toBe('response: Done.');
  });

  test.each(orders)('that came last leaves no work, with webhooks in the order %s', async (order) => {
    const { agent, issue } = await ownedIssue();
    const created = linear.delegate(issue);
    const { sessionId } = created;
    await deliver(...inOrder(order, [created, linear.prompt(sessionId, 'More.'), halt({ issue, sessionId })]));
    expect(await agent.poll()).toBeUndefined();
    expect(seenIn(linear, sessionId).status).toBe('complete');
  });

  test.each(orders)('spares the prompt written after it, with webhooks in the order %s', async (order) => {
    const { agent, issue } = await ownedIssue();
    const created = linear.delegate(issue);
    const { sessionId } = created;
    await deliver(...inOrder(order, [created, halt({ issue, sessionId }), linear.prompt(sessionId, 'Go on.')]));
    expect(seenIn(linear, sessionId).status).toBe('active');
    expect(said(await agent.answer())).toContain('Go on.');
    expect(seenIn(linear, sessionId).activities.at(-1)).toBe('response: Done.');
  });

  test('that is replayed after the work has resumed changes nothing', async () => {
    const scene = await delegated();
    const webhook = halt(scene);
    await deliver(webhook, scene.prompt('Go on.'));
    const turn = await scene.agent.take();
    const before = scene.seen();
    await deliver(webhook);
    expect((await listTurns(db, turn.topic.id)).items).toMatchObject([{ state: 'open' }]);
    expect(scene.seen()).toEqual(before);
  });
});

test('a stop that comes after a newer prompt was answered leaves that answer as the last word', async () => {
  const { agent, stop, prompt, seen } = await delegated();
  const late = stop();
  await deliver(prompt('Go on.'));
  await agent.answer();
  await deliver(late);
  expect(seen().activities.at(-1)).toBe('response: Done.');
});

test('a stop in one session closes every session that waits for the topic', async () => {
  const { issue, stop, seen } = await working();
  const other = linear.mention('@acmebot And this.', { issue });
  await deliver(other, stop());
  expect(seen().activities.at(-1)).toBe(stopped);
  expect(seenIn(linear, other.sessionId)).toEqual({ status: 'complete', activities: ['thought', stopped] });
});

test('a stop in Doorsill closes the session, and a message there resumes the topic', async () => {
  const { agent, turn, seen } = await working();
  await lane.wake(await stopTopicNow(db, turn.topic.id, 'by a test'));
  await lane.send();
  expect(seen().activities.at(-1)).toBe(stopped);
  await say(db, await newUser(), { topicId: turn.topic.id }, { text: 'Go on.', requestId: randomUUID() });
  expect(said(await agent.take())).toEqual(['Go on.']);
});

describe('a prompt that a stop has overtaken', () => {
  test("adds nothing to the stop's one response", async () => {
    const { prompt, stop, seen } = await delegated();
    const late = prompt('More.');
    await deliver(stop(), late);
    expect(seen()).toEqual({ status: 'complete', activities: ['thought', stopped] });
  });

  test('is answered if Linear held it until after that response', async () => {
    const { agent, issue, sessionId, seen } = await working();
    linear.followUp(sessionId, 'Held.');
    await deliver(linear.undelegate(issue));
    expect(seen().status).toBe('pending');
    await deliver(linear.outbox.findLast(({ body }) => body.action === 'prompted')!);
    expect(await agent.poll()).toBeUndefined();
    expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'action: Working', stopped, dropped] });
  });

  test('is answered if the stop was in another session, though its own had been stopped before', async () => {
    const { issue, prompt, stop, seen } = await delegated();
    await deliver(stop());
    const late = prompt('Go on.');
    const other = linear.mention('@acmebot Look.', { issue });
    await deliver(other, linear.prompt(other.sessionId, 'Stop', { signal: 'stop' }), late);
    expect(seen()).toEqual({ status: 'complete', activities: ['thought', stopped, dropped] });
  });
});
