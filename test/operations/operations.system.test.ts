import { randomUUID } from 'node:crypto';
import { afterEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { forgeScenes, gists } from '../support/forge-scenes.js';
import { linearStory } from '../support/linear-story.js';
import { longLease, nextTurn, texts } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment({ ...longLease, TEMPORAL_UI_URL: 'https://temporal.example.com' });
const { admin, linear, github, db } = doorsill;
const { delegation, deliver, ended, answer, seen } = linearStory(doorsill);
const forge = forgeScenes(doorsill);
afterEach(() => linear.heal());

// With no agent, these fail.
const early = [delegation('One.'), delegation('Two.'), delegation('Three.')];
await Promise.all(early.map(deliver));
const supervisor = await doorsill.addAgent('supervisor');
const member = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'member' })).token);

const idsOf = async (query) => (await admin.listDeliveries(query)).deliveries.map(({ id }) => id).sort();
const storyOf = async (id) => (await admin.getDelivery(id)).timeline.map(({ state, what }) => `${state}: ${what}`);

async function parkedComment() {
  const pull = forge.newPull();
  const watching = await forge.watch(pull);
  await forge.deliver(github.comment(pull, 'Look.'));
  await forge.park(watching.agent);
  return { ...watching, item: (await member.listParked()).find(({ agent }) => agent === watching.agent.handle)! };
}

test('failed deliveries show their cause, and run again singly or all at once', async () => {
  const ids = early.map(({ deliveryId }) => deliveryId).sort();
  await expect.poll(() => idsOf({ outcome: 'failed' })).toEqual(ids);
  expect((await admin.listTrouble()).work.find(({ id }) => id === ids[0])).toMatchObject({
    outcome: 'failed',
    retryable: true,
    cause: expect.stringContaining('No agent is registered'),
    temporalUrl: expect.stringMatching(`^https://temporal.example.com/namespaces/.+/workflows/${ids[0]}/`),
  });
  expect((await storyOf(ids[0])).at(-1)).toBe('failed: Given up');
  expect((await admin.findTrouble({ limit: 1, pages: 2 })).work).toHaveLength(2);
  expect((await admin.findTrouble({ limit: 1 })).work.map(({ id }) => id).sort()).toEqual(ids);
  for (const page of ['x', (await admin.listDeliveries({ limit: 1 })).nextPage!])
    await expect(admin.listTrouble({ page })).rejects.toThrow('This is not a nextPage');

  expect(await admin.retry([ids[0]!])).toEqual([{ id: ids[0], retried: true }]);
  expect(await ended(ids[0]!)).toBe('COMPLETED');
  expect((await admin.retryFailed()).map(({ id }) => id).sort()).toEqual(ids.slice(1));
  const heard = [await answer(supervisor), await answer(supervisor), await answer(supervisor)];
  expect(heard.flatMap(texts).sort()).toEqual(['One.', 'Three.', 'Two.']);
  expect(await idsOf({ outcome: 'failed' })).toEqual([]);
  await expect.poll(() => idsOf({ outcome: 'delivered' })).toEqual(ids);
});

test('a retry of what has completed, or never was, says so', async () => {
  expect(await admin.retry([early[0]!.deliveryId, 'unknown'])).toMatchObject([
    { retried: false, reason: 'It has completed.' },
    { retried: false, reason: 'Temporal has no workflow with this ID.' },
  ]);
});

test('deliveries come a page at a time', async () => {
  const first = await admin.listDeliveries({ outcome: 'delivered', limit: 2 });
  const second = await admin.listDeliveries({ outcome: 'delivered', limit: 2, page: first.nextPage! });
  expect([first.deliveries.length, second.deliveries.length, second.nextPage]).toEqual([2, 1, null]);
});

test('a prompt is found by its issue, and followed from its webhook to the reply in Linear', async () => {
  const issue = linear.createIssue();
  const created = linear.delegate(issue);
  await deliver(created);
  for (const about of [issue.identifier, issue.identifier.toLowerCase(), issue.url]) {
    await expect.poll(() => idsOf({ about })).toEqual([created.deliveryId]);
  }
  expect((await storyOf(created.deliveryId)).at(-1)).toBe('waiting: Waiting for @supervisor to take a turn');

  const { topic } = await answer(supervisor);
  await seen(created.sessionId);
  expect(await admin.getDelivery(created.deliveryId)).toMatchObject({ outcome: 'delivered', topicIds: [topic.id] });
  expect(await storyOf(created.deliveryId)).toEqual([
    'done: Received',
    'done: Tell Linear that it was received',
    'done: Route and post the prompt',
    'done: In the inbox of @supervisor',
    'done: @supervisor began a turn',
    'done: Acknowledged by @supervisor',
    'done: Sent the response to Linear',
  ]);
});

test('a GitHub delivery is followed to its acknowledgement, and its repeat has no effect', async () => {
  const pull = forge.newPull();
  const { agent } = await forge.watch(pull);
  const [comment] = github.comment(pull, 'Look.');
  const repeat = { ...comment!, deliveryId: randomUUID() };
  await forge.deliver(comment!, repeat);
  await forge.finishNext(agent);

  expect((await storyOf(comment!.deliveryId)).at(-1)).toBe(`done: Acknowledged by @${agent.handle}`);
  const about = `${pull.repo}#${pull.number}`;
  await expect.poll(() => idsOf({ about, outcome: 'no_effect' })).toEqual([repeat.deliveryId]);
  expect(await idsOf({ about, provider: 'linear' })).toEqual([]);
});

test('work that waits out a rate limit is stuck with its cause, and a retry ends the wait', async () => {
  linear.fail({ kind: 'rate-limit', resetInMs: 3_600_000 });
  const created = delegation();
  const id = `session/${created.sessionId}`;
  await deliver(created);
  await expect
    .poll(async () => (await admin.listTrouble()).work.find((work) => work.id === id))
    .toMatchObject({ outcome: 'stuck', cause: 'Linear is rate-limiting us.', retryable: true });

  linear.heal();
  expect(await admin.retry([id])).toEqual([{ id, retried: true }]);
  await expect.poll(() => linear.session(created.sessionId).activities).toHaveLength(1);
  await answer(supervisor);
});

test('a member releases a parked item, once, and the agent is offered it afresh', async () => {
  const { agent, item } = await parkedComment();
  expect(item).toMatchObject({ type: 'forge', attempts: 5, error: 'Broken.' });
  await member.releaseParked(item.id);
  await expect(member.releaseParked(item.id)).rejects.toMatchObject({ status: 409 });
  const turn = await nextTurn(agent);
  expect([gists(turn), turn.attempt]).toEqual([['comment Look.'], 1]);
});

test('a parked item makes its subscription overdue, until an admin discards it', async () => {
  const { agent, item, first, delivered, revision } = await parkedComment();
  expect(await admin.listOverdue()).toEqual([]);
  await db.query(`UPDATE forge_notifications SET created_at = now() - interval '1 hour' WHERE subscription_id = $1`, [
    first.id,
  ]);
  expect(await admin.listOverdue()).toMatchObject([{ id: first.id, agent: agent.handle, parked: 1 }]);

  await expect(member.discardParked(item.id)).rejects.toMatchObject({ status: 403 });
  await admin.discardParked(item.id);
  await expect.poll(delivered).toBe(await revision());
  expect([await admin.listOverdue(), await admin.listParked(), await agent.takeTurn()]).toEqual([[], [], undefined]);
});

test.each([
  ['a subject that would change the query', () => admin.listDeliveries({ about: "x' OR 'a'='a" }), 400, /^about: /],
  ['a made-up page', () => admin.listDeliveries({ page: 'bm9uc2Vuc2U' }), 400, /^page: /],
  ['an unknown delivery', () => admin.getDelivery('unknown'), 404, /no delivery unknown/],
  ['an unknown item', () => admin.releaseParked(randomUUID()), 404, /no item/],
])('%s is refused with its cause', async (_name, call, status, message) => {
  await expect(call()).rejects.toMatchObject({ status, message: expect.stringMatching(message) });
});
