import { describe, expect, test } from 'vitest';
import { holding } from '../support/held-locks.js';
import { sessionLane } from '../support/session-lane.js';
import { seenIn, sessionScenes } from '../support/session-scenes.js';

const lane = await sessionLane();
const { linear, deliver, pass, send } = lane;
const { delegated, working, ownedIssue } = sessionScenes(lane);
const step = (number: number) => [{ content: `Step ${number}`, status: 'inProgress' as const }];

describe.each(['unavailable', 'rate-limit'] as const)('while Linear answers %s', (kind) => {
  test('the agent works on, and then replies come in order with no late progress', async () => {
    const { agent, issue } = await ownedIssue();
    linear.fail({ kind });
    const created = linear.delegate(issue);
    await deliver(created);
    await agent.answer('First.');
    await deliver(linear.prompt(created.sessionId, 'More.'));
    await agent.answer('Second.');
    expect(seenIn(linear, created.sessionId).activities).toEqual([]);

    linear.heal();
    await send();
    expect(seenIn(linear, created.sessionId)).toEqual({
      status: 'complete',
      activities: ['response: First.', 'response: Second.'],
    });
    expect(linear.session(created.sessionId).externalUrls).toHaveLength(1);
  });

  test('a turn that is still open afterwards shows as working', async () => {
    const { agent, prompt, seen } = await delegated();
    linear.fail({ kind });
    await agent.answer('First.');
    await deliver(prompt('More.'));
    await agent.take();
    linear.heal();
    await send();
    expect(seen()).toEqual({ status: 'active', activities: ['thought', 'response: First.', 'action: Working'] });
  });
});

test.each(['fail-after-write', 'cut'] as const)('an activity whose call ends in %s is not sent twice', async (kind) => {
  const { agent, turn, seen } = await working();
  linear.fail({ kind, times: 1 });
  await agent.complete(turn, 'Done.');
  const before = linear.requests.length;
  await send();
  expect(linear.requests.length).toBe(before + 1);
  expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'action: Working', 'response: Done.'] });
});

describe('plans', () => {
  test('1,000 updates in a minute make at most 20 calls, and the last one shows', async () => {
    const { agent, turn, sessionId } = await working();
    const before = linear.requests.length;
    let began = performance.now();
    for (let number = 1; number <= 1000; number++) {
      await agent.plan(turn, step(number));
      if (number % 50 !== 0) continue;
      // Fifty updates are three seconds of the minute, however long they really took.
      await pass(3000 - (performance.now() - began));
      began = performance.now();
    }
    await pass(10_000);
    expect(linear.requests.length - before).toBeLessThanOrEqual(20);
    expect(linear.session(sessionId).plan).toEqual(step(1000));
  });

  test("that come just after their turn's completion still show, unless a later turn has made one", async () => {
    const { agent, turn, sessionId, prompt, seen } = await working();
    await agent.complete(turn, 'Done.');
    await agent.plan(turn, step(1));
    expect([linear.session(sessionId).plan, seen().status]).toEqual([step(1), 'complete']);

    await deliver(prompt('More.'));
    await agent.plan(await agent.take(), step(2));
    await agent.plan(turn, step(3));
    await pass(10_000);
    expect(linear.session(sessionId).plan).toEqual(step(2));
  });

  test("that wait behind their turn's completion still show", async () => {
    const { agent, turn, sessionId } = await working();
    const racing = await holding(lane.db, `SELECT FROM turns WHERE id = '${turn.id}' FOR UPDATE`, async (blocked) => {
      const completing = agent.complete(turn, 'Done.');
      await blocked(1);
      const planning = agent.plan(turn, step(1));
      await blocked(2);
      return [completing, planning];
    });
    await Promise.all(racing);
    expect(linear.session(sessionId).plan).toEqual(step(1));
  });

  test('that Linear refuses are throttled too', async () => {
    const { agent, turn } = await working();
    linear.fail({ kind: 'refuse', operation: 'agentSessionUpdate' });
    const before = linear.requests.length;
    await agent.plan(turn, step(1));
    await pass(-60_000);
    for (const number of [2, 3, 4]) await agent.plan(turn, step(number));
    expect(linear.requests.length - before).toBe(1);
  });

  test('that Linear cannot take do not hold back the reply', async () => {
    const { agent, turn, seen } = await working();
    linear.fail({ kind: 'unavailable', operation: 'agentSessionUpdate' });
    await agent.plan(turn, step(1));
    await agent.complete(turn, 'Done.');
    expect(seen().status).toBe('complete');
  });

  test('are cut to what Linear takes', async () => {
    const { agent, turn, sessionId } = await working();
    const steps = Array.from({ length: 150 }, (_, index) => step(index)).flat();
    await agent.plan(turn, [{ content: ' ', status: 'pending' }, ...steps]);
    expect(linear.session(sessionId).plan).toEqual(steps.slice(0, 100));
  });
});

test('with a fifth of the rate limit left, only acknowledgements and answers spend it', async () => {
  linear.setBudget({ requests: 900 });
  const before = linear.requests.length;
  const { agent, turn, seen } = await working();
  await agent.plan(turn, step(1));
  await agent.complete(turn, 'Done.');
  expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'response: Done.'] });
  expect(linear.requests.slice(before).map(({ operation }) => operation)).toEqual([
    'agentActivityCreate',
    'agentSessionUpdate',
    'agentActivityCreate',
  ]);
});
