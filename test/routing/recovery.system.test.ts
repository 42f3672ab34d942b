import { afterEach, describe, expect, test } from 'vitest';
import { transaction } from '../../src/platform/postgres/database.js';
import { turnAnswer, workStopped } from '../../src/status/update.js';
import { claimTry, queueUpdate } from '../../src/status/updates.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { linearWatch } from '../support/linear-watch.js';
import { runLengths } from '../support/run-lengths.js';
import { seenIn, stopped } from '../support/session-scenes.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment({
  ...longLease,
  DOORSILL_RECONCILE_MINUTES: '10080',
  LINEAR_TRIGGERS: 'sessions,comments',
  LINEAR_TRIGGER_LABEL: 'agent',
});
const { linear, admin, db } = doorsill;
const { deliver, shows, command } = linearWatch(doorsill);
const { issueOwnedBy, outcomeOf } = turnScenes(doorsill);
const warnings = (alert: string) => doorsill.programs[0]!.log.filter((line) => line.alert === alert);
const recovered = (kind: string) => doorsill.metric('doorsill_linear_recovered_total', { kind });
afterEach(() => linear.heal());

async function ownedIssue() {
  const agent = await doorsill.addAgent();
  return { agent, issue: await issueOwnedBy(agent) };
}

async function working() {
  const { agent, issue } = await ownedIssue();
  const created = linear.delegate(issue, { promptContext: 'Fix it.' });
  await deliver(created);
  const turn = await nextTurn(agent);
  await shows(created.sessionId, 'action: Working');
  return { agent, issue, turn, sessionId: created.sessionId };
}

test('a sweep brings a session, its prompt and a stop, and warns, and their late webhooks repeat nothing', async () => {
  const [lost, halted, other] = [await ownedIssue(), await working(), await ownedIssue()];
  const created = linear.delegate(lost.issue);
  const late = [
    created,
    linear.prompt(created.sessionId, 'More.'),
    linear.prompt(halted.sessionId, 'Stop', { signal: 'stop' }),
  ];
  linear.delegateToOtherApp(other.issue);

  expect(await admin.reconcile()).toMatchObject({
    recovered: 3,
    failures: 0,
    healed: Array(3).fill({ subject: expect.stringMatching(/ for ENG-\d/), detail: 'Its webhook never came.' }),
  });
  const turn = await nextTurn(lost.agent);
  expect(texts(turn)).toEqual([`${lost.issue.identifier}: Test issue`, 'More.']);
  await lost.agent.completeTurn(turn.id, 'Done.');
  expect(await outcomeOf(halted.turn)).toBe('cancelled');
  expect([await shows(created.sessionId, 'response: Done.'), await shows(halted.sessionId, stopped)]).toEqual([
    'complete',
    'complete',
  ]);
  expect(await Promise.all(['delegation', 'follow-up', 'stop'].map(recovered))).toEqual([1, 1, 1]);
  expect(await admin.listAlerts()).toMatchObject([{ id: 'linear-webhooks-missed' }]);

  const sessionIds = [created.sessionId, halted.sessionId];
  const before = sessionIds.map((id) => seenIn(linear, id));
  for (const webhook of late) await deliver(webhook);
  expect(await admin.reconcile()).toMatchObject({ recovered: 0 });
  for (const id of sessionIds) await doorsill.temporal.workflow.getHandle(`session/${id}`).result();
  expect(sessionIds.map((id) => seenIn(linear, id))).toEqual(before);
  for (const { agent } of [lost, halted, other]) expect(await agent.takeTurn()).toBeUndefined();
  expect(warnings('linear-webhooks-missed')).toMatchObject([{ msg: expect.stringContaining('that it is enabled') }]);
});

test("many lost prompts come in their issue's order, in runs that are quick to replay", async () => {
  const { agent, turn, sessionId } = await working();
  const numbers = Array.from({ length: 12 }, (_, index) => `Number ${index}.`);
  for (const text of numbers) linear.prompt(sessionId, text);

  const sweep = await admin.reconcile();
  expect([sweep.recovered, sweep.healed.length]).toEqual([12, 12]);
  await agent.completeTurn(turn.id, 'Done.');
  const next = await nextTurn(agent);
  expect(texts(next)).toEqual(numbers);
  await agent.completeTurn(next.id, 'Done.');
  const lengths = await runLengths(doorsill.temporal, `recovery/${sweep.id}`);
  expect([lengths.length > 1, lengths.filter((length) => length > 150)]).toEqual([true, []]);

  // A run that ended before its child had started would lose that prompt.
  const { events } = await doorsill.temporal.workflow.getHandle(`recovery/${sweep.id}`).fetchHistory();
  const first = events!.find(
    (one) => one.timerStartedEventAttributes ?? one.childWorkflowExecutionStartedEventAttributes,
  );
  expect(first!.childWorkflowExecutionStartedEventAttributes).toBeTruthy();
});

test('a sweep starts no work on a delegation that was taken back, and leaves a prompt that Linear holds', async () => {
  const [{ agent, issue }, busy, dropped] = [await ownedIssue(), await working(), await working()];
  const { sessionId } = linear.delegate(issue);
  const late = [linear.undelegate(issue), linear.undelegate(dropped.issue)];
  linear.followUp(busy.sessionId, 'Held.');

  expect(await admin.reconcile()).toMatchObject({ recovered: 3 });
  expect(await shows(sessionId, /no agent gets it/)).toBe('complete');
  expect([await outcomeOf(dropped.turn), await shows(dropped.sessionId, stopped)]).toEqual(['cancelled', 'complete']);
  expect([await agent.takeTurn(), await recovered('un-delegation')]).toEqual([undefined, 2]);
  await deliver(linear.prompt(sessionId, 'Go on.'));
  for (const webhook of late) await deliver(webhook);
  expect(texts(await nextTurn(agent))).toEqual(['Go on.']);
});

test.each([
  ['a reply', turnAnswer('backlog', 'lead', 'Done.')],
  ['the news of a stop', workStopped('backlog')],
])('a lost prompt does not wait for %s that has yet to be sent, but one that Linear holds does', async (_, closing) => {
  const { agent, issue } = await ownedIssue();
  const created = linear.delegate(issue);
  const { sessionId } = created;
  await deliver(created);
  linear.prompt(sessionId, 'Lost.');
  const turn = await nextTurn(agent);
  await shows(sessionId, 'action: Working');
  expect(linear.followUp(sessionId, 'Held.').queued).toBe(true);
  // It stays due, as it does behind a backlog.
  await transaction(db, async (tx) => {
    await queueUpdate(tx, [sessionId], closing);
    await claimTry(tx, sessionId, closing.cause, { readAt: 'now', forMs: 3_600_000 });
  });

  expect(await admin.reconcile()).toMatchObject({ recovered: 1 });
  await agent.completeTurn(turn.id, 'Done.');
  expect(texts(await nextTurn(agent))).toEqual(['Lost.']);
});

test("a sweep that may not read the app's inbox still brings a session", async () => {
  const { agent, issue } = await ownedIssue();
  linear.backdateSession(linear.delegate(issue).sessionId, 3000);
  linear.fail({ kind: 'refuse', operation: 'notifications' });
  expect(await admin.reconcile()).toMatchObject({ recovered: 1, failures: 1 });
  expect((await nextTurn(agent)).topic.name).toBe(issue.identifier);
});

test('a sweep brings nothing from before the first start, nor from over seven days ago', async () => {
  const day = 86_400_000;
  const [old, older] = [await ownedIssue(), await ownedIssue()];
  linear.backdateSession(linear.delegate(old.issue).sessionId, 6 * day);
  linear.backdateSession(linear.delegate(older.issue).sessionId, 8 * day);
  await db.query('UPDATE installation SET sessions_checked_at = NULL');
  expect(await admin.reconcile()).toMatchObject({ recovered: 0, failures: 0 });
  await db.query(`UPDATE installation SET sessions_checked_at = NULL, first_started_at = now() - interval '30 days'`);
  expect(await admin.reconcile()).toMatchObject({ recovered: 1 });
  expect([(await nextTurn(old.agent)).topic.name, await older.agent.takeTurn()]).toEqual([
    old.issue.identifier,
    undefined,
  ]);
});

test('a sweep that cannot read Linear leaves a mention and a labelled issue to the next, and each comes once', async () => {
  const { agent, issue } = await ownedIssue();
  const labelled = linear.createIssue({ title: 'Slow', labels: ['Agent'] });
  await recordOwner(db, { provider: 'linear', artifactId: labelled.id }, agent.id);
  linear.comment(issue, '> @acmebot Quoted.');
  const mention = linear.comment(issue, '@acmebot Look.');
  linear.fail({ kind: 'unavailable' });
  expect(await admin.reconcile()).toMatchObject({ recovered: 0, failures: 7 });
  linear.heal();
  linear.updateIssue(labelled, { description: 'Since Monday.' });

  expect(await admin.reconcile()).toMatchObject({ recovered: 2 });
  await Promise.all([mention, linear.issueCreated(labelled)].map((webhook) => deliver(webhook, '/prompt')));
  const turns = [await nextTurn(agent), await nextTurn(agent)];
  expect(turns.map(texts)).toEqual([[`${labelled.identifier}: Slow\n\nSince Monday.`], ['@acmebot Look.']]);
  for (const { id } of turns) await agent.completeTurn(id, 'Done.');
  await expect.poll(() => linear.comments(issue)[1]?.reactions).toEqual(['white_check_mark']);
  await expect.poll(() => linear.issue(labelled).reactions).toEqual(['white_check_mark']);
  expect(await agent.takeTurn()).toBeUndefined();
});

test.each([
  ['an outage', { kind: 'unavailable' }, 1],
  ['a rate limit of a second', { kind: 'rate-limit', resetInMs: 1000 }, 1],
  ['a rate limit of a minute', { kind: 'rate-limit', resetInMs: 60_000 }, 0],
  ['a refusal', { kind: 'refuse' }, 0],
] as const)(
  'a sweep whose first look meets %s looks again only if that may have passed',
  async (_, fault, recovered) => {
    const { agent, issue } = await ownedIssue();
    linear.comment(issue, '@acmebot Look.');
    linear.fail({ ...fault, operation: 'comments', times: 1 });
    expect(await admin.reconcile()).toMatchObject({ recovered, failures: 1 });
    expect(await admin.reconcile()).toMatchObject({ recovered: 1 - recovered, failures: 0 });
    expect(texts(await nextTurn(agent))).toEqual(['@acmebot Look.']);
  },
);

test('a sweep that cannot read sessions or prompts still brings a mention, and the next brings the session', async () => {
  const [delegated, mentioned] = [await ownedIssue(), await ownedIssue()];
  linear.backdateSession(linear.delegate(delegated.issue).sessionId, 3000);
  linear.comment(mentioned.issue, '@acmebot Look.');
  const checkedAt = async () => (await db.query('SELECT sessions_checked_at FROM installation')).rows;
  const before = await checkedAt();
  linear.fail({ kind: 'unknown-field', operation: 'agentSessions' });
  linear.fail({ kind: 'unavailable', operation: 'agentActivities' });
  expect(await admin.reconcile()).toMatchObject({ recovered: 1, failures: 2 });
  expect(texts(await nextTurn(mentioned.agent))).toEqual(['@acmebot Look.']);
  expect(await checkedAt()).toEqual(before);

  linear.heal();
  expect(await admin.reconcile()).toMatchObject({ recovered: 1, failures: 0 });
  expect((await nextTurn(delegated.agent)).topic.name).toBe(delegated.issue.identifier);
});

describe('a label on an older issue', () => {
  async function olderIssue(labels: string[] = []) {
    const agent = await doorsill.addAgent();
    const issue = Object.assign(linear.createIssue({ labels }), { createdAt: '2020-01-01T00:00:00.000Z' });
    await recordOwner(db, { provider: 'linear', artifactId: issue.id }, agent.id);
    return { agent, issue };
  }

  test('is brought once by a sweep, behind any number of edits, unless it was there before', async () => {
    const [{ agent, issue }, before] = [await olderIssue(), await olderIssue(['Agent'])];
    const late = linear.updateIssue(issue, { labels: ['Agent'] });
    for (let edit = 1; edit <= 25; edit++) linear.updateIssue(issue, { title: `Edit ${edit}` });
    linear.updateIssue(before.issue, { labels: ['Agent', 'Bug'] });

    expect(await admin.reconcile()).toMatchObject({ recovered: 1, failures: 0 });
    await deliver(late, '/prompt');
    expect(await admin.reconcile()).toMatchObject({ recovered: 0, failures: 0 });
    expect(texts(await nextTurn(agent))).toEqual([`${issue.identifier}: Edit 25`]);
    expect(await before.agent.takeTurn()).toBeUndefined();
  });

  test('is not brought again after its webhook, but is when it has been added anew', async () => {
    const { agent, issue } = await olderIssue();
    await deliver(linear.updateIssue(issue, { labels: ['Agent'] }), '/prompt');
    await agent.completeTurn((await nextTurn(agent)).id);
    linear.updateIssue(issue, { title: 'Again' });
    expect(await admin.reconcile()).toMatchObject({ recovered: 0, failures: 0 });

    const age = `UPDATE linear_agent_sessions SET created_at = created_at - interval '1 hour' WHERE issue_id = $1`;
    await db.query(age, [issue.id]);
    issue.history = [];
    for (const labels of [[], ['Agent']]) linear.updateIssue(issue, { labels });
    expect(await admin.reconcile()).toMatchObject({ recovered: 1 });
    expect(texts(await nextTurn(agent))).toEqual([`${issue.identifier}: Again`]);
  });
});

test('a sweep closes an ask that has waited three days, and no younger one', async () => {
  const [old, young] = [await working(), await working()];
  for (const [{ agent, turn, sessionId }, hours] of [
    [old, 73],
    [young, 71],
  ] as const) {
    const { id } = await agent.askPermission(turn.id, turn.id, { text: 'Run it?', options: [{ value: 'allow' }] });
    expect(await shows(sessionId, 'elicitation: Run it?')).toBe('awaitingInput');
    await db.query(`UPDATE asks SET created_at = now() - $2 * interval '1 hour' WHERE id = $1`, [id, hours]);
  }
  await admin.reconcile();
  expect(await shows(old.sessionId, 'thought')).toBe('active');
  expect((await admin.listAsks()).map(({ topicId }) => topicId)).toEqual([young.turn.topic.id]);
});

describe('lost access', () => {
  test('is shown with its remedy until it is dismissed, and a reply waits for the app to be authorised again', async () => {
    const { agent, turn, sessionId } = await working();
    linear.fail({ kind: 'refuse', operation: 'token' });
    await deliver(linear.revokeApp());
    const before = linear.requests.length;
    await agent.completeTurn(turn.id, 'Done.');
    await expect.poll(() => linear.requests.slice(before).map(({ operation }) => operation)).toContain('token');
    linear.heal();

    expect((await command('alerts')).output).toMatch(/^linear-revoked .*\n.*revoked.*\n.*authorise the app again/);
    expect(warnings('linear-revoked')).toMatchObject([{ msg: expect.stringContaining('authorise the app again') }]);
    expect(await doorsill.metric('doorsill_alerts', { alert: 'linear-revoked' })).toBe(1);
    expect(await command('alerts', 'dismiss', 'linear-revoked')).toEqual({ code: 0, output: 'Dismissed.' });
    expect(await doorsill.metric('doorsill_alerts', { alert: 'linear-revoked' })).toBe(0);
    await expect(admin.dismissAlert('linear-revoked')).rejects.toThrow('There is no alert linear-revoked.');
    expect(await shows(sessionId, 'response: Done.')).toBe('complete');
  });

  test('to one team does not hide the loss of another', async () => {
    const teams = ['OPS', 'SEC'].map((teamKey) => linear.createIssue({ teamKey }).team);
    for (const { key } of teams) await admin.setRoute({ kind: 'team', name: key, profile: 'quick' });
    for (const { key } of teams) await deliver(linear.changePermissions({ removedTeams: [key] }));
    expect((await admin.listAlerts()).slice(0, 2).reverse()).toMatchObject(
      teams.map(({ key }) => ({
        message: expect.stringContaining(key),
        remedy: expect.stringContaining('team access'),
      })),
    );
  });
});

test('a sweep that has nothing else to do does not use up its tries while the next one waits', async () => {
  linear.fail({ kind: 'unavailable', operation: 'comments' });
  const { id } = await admin.beginSweep();
  const next = await admin.beginSweep();
  linear.heal();
  const failedLooks = () =>
    doorsill.programs[0]!.log.filter(({ sweepId, msg }) => sweepId === id && /lost mentions/.test(msg));
  await expect.poll(async () => (await admin.listSweeps()).find((one) => one.id === next.id)?.endedAt).toBeTruthy();
  expect(failedLooks().length).toBeOneOf([1, 2]);
});
