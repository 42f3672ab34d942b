import { expect, test } from 'vitest';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { linearStory } from '../support/linear-story.js';
import { nextTurn } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { admin, db, github } = doorsill;
const { delegation, deliver, ended, answer, seen } = linearStory(doorsill);
const forge = forgeScenes(doorsill);

// With no agent, this fails.
const early = delegation();
await deliver(early);
const supervisor = await doorsill.addAgent('supervisor');

const timelineOf = async ({ deliveryId }) => (await admin.getDelivery(deliveryId)).timeline;
const storyOf = async (webhook) => (await timelineOf(webhook)).map(({ state, what }) => `${state}: ${what}`);

/** Returns a check that a delivery's timeline puts these moments within the time that `act` took. */
async function timed(act) {
  const from = Date.now();
  await act();
  const to = Date.now();
  return async (webhook, ...whats: string[]) => {
    const within = (await timelineOf(webhook)).filter(({ at }) => Date.parse(at) >= from && Date.parse(at) <= to);
    expect(within.map(({ what }) => what)).toEqual(expect.arrayContaining(whats));
  };
}

async function commented(handle: string, place?) {
  const pull = forge.newPull();
  const { agent } = await forge.watch(pull, await doorsill.addAgent(handle, place));
  const [comment] = github.comment(pull, 'Look.');
  await forge.deliver(comment);
  return { agent, comment };
}

test('a retried delivery shows its failure, its first arrival and its second run', async () => {
  const before = await timelineOf(early);
  await admin.retry([early.deliveryId]);
  await ended(early.deliveryId);
  await answer(supervisor);
  expect((await timelineOf(early)).slice(0, before.length)).toEqual(before);
  expect((await storyOf(early)).slice(0, 7)).toEqual([
    'done: Received',
    'done: Tell Linear that it was received',
    'failed: Route and post the prompt',
    'failed: Given up',
    'done: Run again',
    'done: Route and post the prompt',
    'done: In the inbox of @supervisor',
  ]);
});

test('a prompt is followed through a hand-off to the next agent, and to its reply', async () => {
  const [created, next] = [delegation(), await doorsill.addAgent('next')];
  await deliver(created);
  const { topic } = await nextTurn(supervisor);
  const expectInHandOff = await timed(() => supervisor.handOff(topic.id, 'next'));
  const expectInAnswer = await timed(() => answer(next));
  await seen(created.sessionId);
  await expectInHandOff(created, 'The turn was cancelled', 'Handed off with its topic', 'In the inbox of @next');
  await expectInAnswer(created, '@next began a turn', 'Acknowledged by @next');
  expect((await storyOf(created)).slice(3)).toEqual([
    'done: In the inbox of @supervisor',
    'done: @supervisor began a turn',
    'done: The turn was cancelled',
    'done: Handed off with its topic',
    'done: In the inbox of @next',
    'done: @next began a turn',
    'done: Acknowledged by @next',
    'done: Sent the response to Linear',
  ]);
});

test('a removal keeps what happened to the removed agent, with its times', async () => {
  const parent = await doorsill.addAgent('parent');
  const { agent, comment } = await commented('child', { role: 'peer', parent: 'parent' });
  const turn = await nextTurn(agent);
  await agent.failTurn(turn.id, 'Broken.');
  await ended(`turn/${turn.id}`);
  const before = (await timelineOf(comment)).slice(0, -1);
  const expectInRemoval = await timed(() => admin.removeAgent('child'));
  await forge.finishNext(parent);
  await expectInRemoval(comment, 'Passed from @child to @parent');

  expect((await timelineOf(comment)).slice(0, before.length)).toEqual(before);
  expect((await storyOf(comment)).slice(2)).toEqual([
    'done: In the inbox of @child',
    'done: @child began a turn',
    'failed: The turn failed',
    'done: Passed from @child to @parent',
    'done: @parent began a turn',
    'done: Acknowledged by @parent',
  ]);
});

test('a release keeps the failure and the parking', async () => {
  const { agent, comment } = await commented('flaky');
  const expectInParking = await timed(() => forge.park(agent));
  const [{ id }] = await admin.listParked();
  const expectInRelease = await timed(() => admin.releaseParked(id));
  await forge.finishNext(agent);
  await expectInParking(comment, 'The turn failed', 'Parked');
  await expectInRelease(comment, 'Released, to be offered again');
  expect((await storyOf(comment)).slice(3)).toEqual([
    'done: @flaky began a turn',
    'failed: The turn failed',
    'failed: Parked',
    'done: Released, to be offered again',
    'done: @flaky began a turn',
    'done: Acknowledged by @flaky',
  ]);
});

test('a catch-up leaves nothing parked, and says so', async () => {
  const { agent, comment } = await commented('behind');
  await forge.park(agent);
  await admin.reconcile();
  const { topic } = await forge.finishNext(agent);
  expect([await admin.listParked(), (await admin.getTopic(topic.id)).inbox]).toEqual([[], { pending: 0, parked: 0 }]);
  expect((await storyOf(comment)).at(-1)).toBe('done: Covered by a catch-up, which @behind acknowledged');
});

test('a delivery from before steps and events were recorded is still followed to its end', async () => {
  const created = delegation();
  await deliver(created);
  await answer(supervisor);
  const { agent, comment } = await commented('older');
  await forge.finishNext(agent);
  await db.query('DELETE FROM delivery_steps; DELETE FROM inbox_item_events');
  expect(await storyOf(created)).toContain('done: Acknowledged by @supervisor');
  expect((await storyOf(comment)).at(-1)).toBe('done: Acknowledged by @older');
});
