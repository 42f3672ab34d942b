import { expect, test } from 'vitest';
import { linearWatch } from '../../support/linear-watch.js';
import { stopped } from '../../support/session-scenes.js';
import { longLease, nextTurn, texts, turnScenes } from '../../support/turn-scenes.js';
import { sharedDeployment } from '../../support/use-deployment.js';

const doorsill = await sharedDeployment({ ...longLease, DOORSILL_RECONCILE_MINUTES: '10080' });
const { linear, admin, db } = doorsill;
const { deliver, shows } = linearWatch(doorsill);
const { issueOwnedBy, outcomeOf } = turnScenes(doorsill);
const nothingMissed = { recovered: 0, failures: 0 };

async function ownedIssue() {
  const agent = await doorsill.addAgent();
  return { agent, issue: await issueOwnedBy(agent) };
}

async function working(by: 'delegation' | 'mention' = 'delegation') {
  const { agent, issue } = await ownedIssue();
  const created = by === 'mention' ? linear.mention('@acmebot Why?', { issue }) : linear.delegate(issue);
  await deliver(created);
  const turn = await nextTurn(agent);
  await shows(created.sessionId, 'action: Working');
  return { agent, issue, turn, sessionId: created.sessionId };
}

async function answered(by: 'delegation' | 'mention') {
  const scene = await working(by);
  await scene.agent.completeTurn(scene.turn.id, 'Because.');
  await shows(scene.sessionId, 'response: Because.');
  return scene;
}

test('each delegation makes one turn and one session, and a sweep after them finds nothing', async () => {
  const [early, late, again] = [await ownedIssue(), await ownedIssue(), await answered('mention')];
  const [first, second] = [linear.delegate(early.issue), linear.delegate(late.issue)];
  const update = linear.delegateAgain(again.issue);
  await deliver(second);
  await Promise.all([first.issueWebhook, second.issueWebhook, update].map((one) => deliver(one, '/delegation')));
  await deliver(first);
  await deliver(linear.outbox.findLast(({ body }) => body.action === 'created')!);
  for (const { agent, issue } of [early, late, again]) {
    const turn = await nextTurn(agent);
    expect(texts(turn)).toEqual([expect.stringContaining(issue.identifier)]);
    await agent.completeTurn(turn.id, 'Done.');
    expect(await shows(linear.sessionIds(issue).at(-1)!, 'response: Done.')).toBe('complete');
  }

  expect(await admin.reconcile()).toMatchObject(nothingMissed);
  expect(await admin.listAlerts()).toEqual([]);
  expect([early, late, again].map(({ issue }) => linear.sessionIds(issue).length)).toEqual([1, 1, 2]);
  for (const { agent } of [early, late, again]) expect(await agent.takeTurn()).toBeUndefined();
});

test('an issue update stops the work, and a sweep neither reports it again nor stops what was resumed', async () => {
  const [cancelled, taken] = [await working('mention'), await working()];
  await deliver(linear.updateIssue(cancelled.issue, { state: 'Canceled' }), '/stop');
  await deliver(linear.undelegate(taken.issue).issueWebhook);
  for (const { agent, issue, turn, sessionId } of [cancelled, taken]) {
    expect([await outcomeOf(turn), await shows(sessionId, stopped)]).toEqual(['cancelled', 'complete']);
    await deliver(linear.prompt(sessionId, 'Go on.'));
    linear.updateIssue(issue, { title: 'Edited' });
    expect(await admin.reconcile()).toMatchObject(nothingMissed);
    expect(texts(await nextTurn(agent))).toEqual(['Go on.']);
    expect(await admin.listTopics({ name: issue.identifier })).toMatchObject([{ title: 'Edited' }]);
  }
  expect((await linear.deliver(linear.removeIssue(linear.createIssue()))).text).toContain('unwatched');
});

test('a sweep brings lost issue updates, and a follow-up that left its session unchanged', async () => {
  const ended = [await working(), await working(), await working(), await working()] as const;
  const [done, again, quiet, unheard] = [
    await working(),
    await answered('mention'),
    await answered('delegation'),
    await ownedIssue(),
  ];
  linear.updateIssue(ended[0].issue, { state: 'Canceled' });
  linear.updateIssue(ended[1].issue, { state: 'Duplicate' });
  linear.removeIssue(ended[2].issue);
  linear.undelegateQuietly(ended[3].issue);
  linear.updateIssue(done.issue, { state: 'Done' });
  linear.delegateAgain(again.issue);
  const { sessionId } = linear.delegate(unheard.issue);
  linear.updateIssue(unheard.issue, { state: 'Canceled' });
  linear.backdateSession(quiet.sessionId, 86_400_000);
  linear.prompt(quiet.sessionId, 'One more thing.');

  expect(await admin.reconcile()).toMatchObject({ recovered: 8, failures: 0 });
  for (const { turn, sessionId } of ended)
    expect([await outcomeOf(turn), await shows(sessionId, stopped)]).toEqual(['cancelled', 'complete']);
  expect((await db.query('SELECT state FROM turns WHERE id = $1', [done.turn.id])).rows).toEqual([{ state: 'open' }]);
  expect([await shows(sessionId, /no agent gets it/), await unheard.agent.takeTurn()]).toEqual(['complete', undefined]);
  expect(texts(await nextTurn(quiet.agent))).toEqual(['One more thing.']);
  expect(texts(await nextTurn(again.agent))).toEqual([`${again.issue.identifier}: Test issue`]);
  expect(await admin.reconcile()).toMatchObject(nothingMissed);
  expect(linear.sessionIds(again.issue)).toHaveLength(2);
});
