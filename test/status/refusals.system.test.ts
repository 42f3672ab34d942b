import { afterEach, expect, test } from 'vitest';
import { linearStory } from '../support/linear-story.js';
import { linearWatch } from '../support/linear-watch.js';
import { sessionAtRest } from '../support/session-at-rest.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { admin, linear } = doorsill;
const { delegation, deliver, answer, seen } = linearStory(doorsill);
const { command } = linearWatch(doorsill);
const agent = await doorsill.addAgent('supervisor');
afterEach(() => linear.heal());

const idOf = ({ sessionId }) => `session/${sessionId}`;
const troubled = async () => (await admin.listTrouble()).work.map(({ id }) => id).sort();

/** Delegations that were answered while Linear refused everything. */
async function refused(count: number) {
  linear.fail({ kind: 'refuse' });
  const all = Array.from({ length: count }, () => delegation());
  await Promise.all(all.map(deliver));
  await Promise.all(all.map(() => answer(agent)));
  for (const { sessionId } of all) await sessionAtRest(doorsill, sessionId);
  linear.heal();
  return all;
}

test('each of ten refused replies is listed, and "retry all" sends each and nothing after it', async () => {
  const all = await refused(10);
  const { work } = await admin.listTrouble();
  expect(work.map(({ id }) => id).sort()).toEqual(all.map(idOf).sort());
  expect(work[0]).toMatchObject({
    outcome: 'failed',
    retryable: true,
    agent: 'supervisor',
    cause: expect.stringMatching(/Linear refused/),
  });
  const first = await admin.listTrouble({ limit: 4 });
  expect(first).toMatchObject({ work: work.slice(0, 4), more: true });
  expect(await admin.findTrouble({ limit: 4 })).toEqual({ work, nextPage: null });
  expect((await command('doctor')).output).toMatch(/Status updates.*Some were refused/);

  expect((await admin.retryFailed()).filter(({ retried }) => retried)).toHaveLength(10);
  for (const { sessionId } of all)
    expect(await seen(sessionId)).toEqual({ status: 'complete', activities: ['response: Done.'], links: 1 });
  expect(await troubled()).toEqual([]);
});

test('a retry that is refused again is listed again, and the timeline has the refusal and the reply', async () => {
  const [created] = await refused(1);
  linear.fail({ kind: 'refuse' });
  await admin.retry([idOf(created)]);
  await sessionAtRest(doorsill, created.sessionId);
  expect(await troubled()).toEqual([idOf(created)]);

  linear.heal();
  expect(await admin.retry([idOf(created)])).toEqual([{ id: idOf(created), retried: true }]);
  expect(await seen(created.sessionId)).toMatchObject({ status: 'complete', activities: ['response: Done.'] });
  const { timeline } = await admin.getDelivery(created.deliveryId);
  expect(timeline.slice(-2).map(({ what }) => what)).toEqual([
    'Linear refused the response',
    'Sent the response to Linear',
  ]);
});

test('a refused reply stays listed when someone writes in its session, and a retry still sends it', async () => {
  const [created] = await refused(1);
  await deliver(linear.prompt(created.sessionId, 'Any news?'));
  await answer(agent, 'Later.');
  expect((await seen(created.sessionId)).activities).toEqual(['response: Later.']);
  expect(await troubled()).toEqual([idOf(created)]);

  await admin.retry([idOf(created)]);
  expect(await seen(created.sessionId)).toMatchObject({
    status: 'complete',
    activities: ['response: Later.', 'response: Done.'],
  });
  expect(await troubled()).toEqual([]);
});

test('refused progress is no longer listed once the answer is through', async () => {
  linear.fail({ kind: 'refuse', operation: 'agentActivityCreate' });
  const created = delegation();
  await deliver(created);
  await sessionAtRest(doorsill, created.sessionId);
  expect(await troubled()).toEqual([idOf(created)]);
  linear.heal();
  await answer(agent);
  expect((await seen(created.sessionId)).status).toBe('complete');
  expect(await troubled()).toEqual([]);
});

test('a retry sends no word of the refusal, even one that has been tried', async () => {
  const [created] = await refused(1);
  await doorsill.db.query(
    `UPDATE origin_updates SET state = 'due', sent_at = now() WHERE session_id = $1 AND cause LIKE 'refused/%'`,
    [created.sessionId],
  );
  await admin.retry([idOf(created)]);
  expect(await seen(created.sessionId)).toMatchObject({ status: 'complete', activities: ['response: Done.'] });
});

test('a refused stop is neither listed nor sent once the work has been resumed', async () => {
  const created = delegation();
  await deliver(created);
  await sessionAtRest(doorsill, created.sessionId);
  linear.fail({ kind: 'refuse' });
  await deliver(linear.prompt(created.sessionId, 'Stop', { signal: 'stop' }));
  await sessionAtRest(doorsill, created.sessionId);
  expect(await troubled()).toEqual([idOf(created)]);

  linear.heal();
  await deliver(linear.prompt(created.sessionId, 'Go on.'));
  expect(await troubled()).toEqual([]);
  await admin.retry([idOf(created)]);
  await answer(agent);
  expect((await seen(created.sessionId)).activities).toEqual(['thought', 'response: Done.']);
});
