import { MockActivityEnvironment } from '@temporalio/testing';
import { describe, expect, test } from 'vitest';
import type { Dependencies } from '../../src/activities/dependencies.js';
import { createSubscriptionActivities } from '../../src/activities/subscription.js';
import type { Turn } from '../../src/client/index.js';
import { wakeTurn } from '../../src/turns/start-turn.js';
import { forgeScenes, gists, notificationsOf, quietDeployment } from '../support/forge-scenes.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, db, temporal, admin } = doorsill;
const { newPull, watch, deliver, complete, finishNext, park, shown } = forgeScenes(doorsill);
const { outcomeOf, setFailedAttempts } = turnScenes(doorsill);

const acksOf = (turn: Turn) =>
  notificationsOf(turn).map(({ subscriptionId, revision }, index) => ({
    subscriptionId,
    revision,
    notificationId: turn.items[index]!.id,
  }));
const revisionOf = (turn: Turn) => notificationsOf(turn).at(-1)!.revision;

async function subscribed(...comments: string[]) {
  const pull = newPull();
  const watcher = await watch(pull);
  const { first, workflow, delivered } = watcher;
  await deliver(comments.flatMap((body) => github.comment(pull, body)));
  const events = async () => (await workflow.fetchHistory()).events!;
  const signal = (name: string, ...signalArgs: unknown[]) =>
    temporal.workflow.signalWithStart('subscription', {
      workflowId: workflow.workflowId,
      taskQueue: 'doorsill-forge',
      args: [first.id],
      signal: name,
      signalArgs,
    });
  return {
    ...watcher,
    pull,
    events,
    signal,
    acksSignalled: async () =>
      (await events())
        .map(({ workflowExecutionSignaledEventAttributes: signal }) => signal)
        .filter((signal) => signal?.signalName === 'ForgeNotificationAck')
        .map((signal) => JSON.parse(Buffer.from(signal!.input!.payloads![0]!.data!).toString())),
    /** Once the workflow has looked at its rows, after every signal so far, and has gone back to waiting. */
    deliveredWhileWaiting: async () => {
      await signal('wake');
      await expect.poll(async () => (await events()).at(-1)?.timerStartedEventAttributes).toBeTruthy();
      return delivered();
    },
    deliveredInTheEnd: () => workflow.result().then(delivered),
  };
}

describe('only a completed turn advances deliveredRevision', () => {
  test('it stays while a turn is open, has failed or has expired', async () => {
    const { agent, first, acksSignalled, deliveredWhileWaiting, deliveredInTheEnd } = await subscribed('Hello.');
    const failed = await nextTurn(agent);
    expect(revisionOf(failed)).not.toBe(first.revision);
    expect(await deliveredWhileWaiting()).toBe(first.revision);

    await agent.failTurn(failed.id, 'Broken.');
    expect([await outcomeOf(failed), await deliveredWhileWaiting()]).toEqual(['failed', first.revision]);

    await setFailedAttempts(agent, 0);
    const abandoned = await nextTurn(agent);
    await db.query('UPDATE turns SET lease_expires_at = now() WHERE id = $1', [abandoned.id]);
    await wakeTurn(temporal, { turnId: abandoned.id, topicId: abandoned.topic.id });
    expect([await outcomeOf(abandoned), await deliveredWhileWaiting()]).toEqual(['expired', first.revision]);

    const completed = await finishNext(agent);
    expect(await deliveredInTheEnd()).toBe(revisionOf(completed));
    expect(await acksSignalled()).toEqual(acksOf(completed));
  });

  test('a retry of the acks sends only the last', async () => {
    const { agent, acksSignalled, deliveredInTheEnd } = await subscribed('One.', 'Two.', 'Three.');
    const turn = await finishNext(agent);
    await outcomeOf(turn);
    await deliveredInTheEnd();

    const activities = createSubscriptionActivities({ db, temporal } as Dependencies);
    await new MockActivityEnvironment({ isLocal: false }).run(() => activities.sendAcks(turn.id));
    expect([acksOf(turn).length, await acksSignalled()]).toEqual([3, acksOf(turn).slice(-1)]);
  });

  test('an ack that comes early moves nothing', async () => {
    const { agent, first, signal, deliveredWhileWaiting } = await subscribed('Hello.');
    await signal('ForgeNotificationAck', ...acksOf(await nextTurn(agent)));
    expect(await deliveredWhileWaiting()).toBe(first.revision);
  });

  test('an ack that comes twice, after a later one, does not move it back', async () => {
    const { agent, pull, signal, revision, deliveredInTheEnd } = await subscribed('One.');
    const earlier = await finishNext(agent);
    await deliver(github.comment(pull, 'Two.'));
    await finishNext(agent);
    await signal('ForgeNotificationAck', ...acksOf(earlier));
    expect(await deliveredInTheEnd()).toBe(await revision());
  });

  test('an ack that comes out of order does not move it past the gap, and counts once that closes', async () => {
    const { agent, pull, first, revision, deliveredWhileWaiting, deliveredInTheEnd } = await subscribed();
    const older = github.comment(pull, 'Older.');
    await deliver(github.comment(pull, 'Newer.'), older);
    await setFailedAttempts(agent, 2);

    expect(gists(await finishNext(agent))).toEqual(['comment Older.']);
    expect(await deliveredWhileWaiting()).toBe(first.revision);
    await finishNext(agent);
    expect(await deliveredInTheEnd()).toBe(await revision());
  });

  test('a revision with several notifications is delivered with the last of them', async () => {
    const { agent, pull, first, deliveredWhileWaiting, deliveredInTheEnd } = await subscribed();
    for (const body of ['One.', 'Two.']) github.comment(pull, body);
    await watch(pull);
    await setFailedAttempts(agent, 2);

    const one = await finishNext(agent);
    expect(await deliveredWhileWaiting()).toBe(first.revision);
    const two = await finishNext(agent);
    expect([revisionOf(two), await deliveredInTheEnd()]).toEqual([revisionOf(one), revisionOf(one)]);
  });

  test('a change that notifies of nothing counts as acknowledged, but not ahead of one that waits', async () => {
    const { agent, pull, first, revision, deliveredWhileWaiting, deliveredInTheEnd } = await subscribed();
    await deliver(github.setStatus(pull, { context: 'cd', state: 'pending' }));
    const silent = await revision();
    expect(silent).not.toBe(first.revision);
    expect([await deliveredInTheEnd(), await agent.takeTurn()]).toEqual([silent, undefined]);

    await deliver(github.setStatus(pull, { context: 'cd', state: 'failure' }));
    await deliver(github.setStatus(pull, { context: 'cd', state: 'pending' }), github.comment(pull, 'Hello.'));
    await deliver(github.push(pull), github.setStatus(pull, { context: 'cd', state: 'pending' }));
    expect(await deliveredWhileWaiting()).toBe(silent);
    await finishNext(agent);
    expect(await deliveredInTheEnd()).toBe(await revision());
  });
});

test('parked notifications get exactly one payload-free update, whose ack closes the gap', async () => {
  const { agent, pull, first, revision, deliveredWhileWaiting, deliveredInTheEnd } = await subscribed('Poison.');
  await park(agent);
  await deliver(github.comment(pull, 'More poison.'));
  await park(agent);
  await deliver(github.comment(pull, 'Fine.'));
  await finishNext(agent);
  expect(await deliveredWhileWaiting()).toBe(first.revision);

  expect([await admin.reconcile(), await admin.reconcile()]).toMatchObject([{ catchUps: 1 }, { catchUps: 0 }]);
  const catchUp = await nextTurn(agent);
  const { repo, kind, number, url } = pull;
  const about = { subscriptionId: first.id, provider: 'github', repo, kind, number, url };
  expect(notificationsOf(catchUp)).toEqual([{ ...about, change: 'update', revision: await revision() }]);
  expect(await deliveredWhileWaiting()).toBe(first.revision);
  await complete(agent, catchUp);
  expect(await deliveredInTheEnd()).toBe(await revision());
  expect(await admin.reconcile()).toMatchObject({ catchUps: 0 });
});

test('a late release does not unpark a notification that a catch-up has replaced', async () => {
  const { agent } = await subscribed('Slow.');
  await setFailedAttempts(agent, 4);
  const lost = await nextTurn(agent);
  await db.query('UPDATE turns SET lease_expires_at = now() WHERE id = $1', [lost.id]);
  await wakeTurn(temporal, { turnId: lost.id, topicId: lost.topic.id });
  await outcomeOf(lost);
  expect(await admin.reconcile()).toMatchObject({ catchUps: 1 });

  await agent.releaseTurn(lost.id);
  expect(gists(await finishNext(agent))).toEqual(['update']);
  expect(await agent.takeTurn()).toBeUndefined();
});

describe("a subscription's workflow", () => {
  test('shows what it waits for and since when, and then that it is overdue', async () => {
    const { agent, first, signal } = await subscribed('One.', 'Two.');
    const details = new RegExp(`since \\d{4}-.* for @${agent.handle} .*notification 1 \\(comment\\)\\. 1 more`);
    await expect
      .poll(() => shown(first.id))
      .toEqual({ agent: agent.handle, stage: 'awaiting-ack', details: expect.stringMatching(details) });

    const age = `UPDATE forge_notifications SET created_at = now() - interval '899 s' WHERE subscription_id = $1`;
    await db.query(age, [first.id]);
    await signal('wake');
    await expect.poll(() => shown(first.id)).toMatchObject({ stage: 'overdue' });
  });

  test('shows at once that what it waits for was parked', async () => {
    const { agent, first } = await subscribed('Poison.');
    await expect.poll(() => shown(first.id)).toMatchObject({ details: expect.stringMatching(/came after it\.$/) });
    await park(agent);
    await expect.poll(() => shown(first.id)).toMatchObject({ details: expect.stringContaining('It is parked') });
  });

  test('continues as new while it waits, so its history stays bounded', async () => {
    const { agent, workflow, events, signal, deliveredInTheEnd } = await subscribed('Hello.');
    const { runId } = await workflow.describe();
    while ((await workflow.describe()).runId === runId) {
      await signal('wake');
      expect((await events()).length).toBeLessThan(500);
    }
    const turn = await finishNext(agent);
    expect(await deliveredInTheEnd()).toBe(revisionOf(turn));
  });

  test('ends when its agent unsubscribes, and what was in the inbox stays', async () => {
    const { agent, first, workflow } = await subscribed('Hello.');
    await agent.unsubscribe(first.id);
    await workflow.result();
    expect(gists(await finishNext(agent))).toEqual(['comment Hello.']);
  });
});
