import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { answeredOnce, answeredSlowly, linearStory } from '../support/linear-story.js';
import { texts } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { linear, temporal } = doorsill;
const { delegation, deliver, ended, answer, answerSlowly, seen, seenInFull, posted } = linearStory(doorsill);
const supervisor = await doorsill.addAgent('supervisor');

describe('a session', () => {
  test('takes a follow-up into the same topic, under its own author, and gets a second response', async () => {
    const created = delegation();
    await deliver(created);
    const first = await answer(supervisor, 'Fixed.');
    await deliver(linear.prompt(created.sessionId, 'Add a test.', { by: 'Grace' }));
    const second = await answer(supervisor, 'Added.');

    expect(second.topic).toEqual(first.topic);
    expect(second.items).toMatchObject([{ message: { author: 'linear', onBehalfOf: 'Grace', text: 'Add a test.' } }]);
    expect(await seen(created.sessionId)).toEqual({
      status: 'complete',
      activities: ['thought', 'response: Fixed.', 'response: Added.'],
      links: 1,
    });
  });

  test('whose `created` never came is routed and acknowledged on its first follow-up', async () => {
    const issue = linear.createIssue();
    const { sessionId } = linear.delegate(issue);
    await deliver(linear.prompt(sessionId, 'Are you there?'));

    const turn = await answer(supervisor);
    expect([turn.topic.name, ...texts(turn)]).toEqual([issue.identifier, 'Are you there?']);
    expect(await seen(sessionId)).toEqual(answeredOnce);
  });

  test('whose `created` comes after a follow-up is read in the order that it was written', async () => {
    const created = delegation('First.');
    await deliver(linear.prompt(created.sessionId, 'Second.'));
    await deliver(created);

    expect(texts(await answer(supervisor))).toEqual(['First.', 'Second.']);
    expect(await seen(created.sessionId)).toEqual(answeredOnce);
  });

  test('whose `created` comes after it has finished is reopened, and gets another response', async () => {
    const created = delegation('First.');
    await deliver(linear.prompt(created.sessionId, 'Second.'));
    await answer(supervisor);
    await deliver(created);

    expect(await seen(created.sessionId)).toEqual({ ...answeredOnce, status: 'active' });
    expect(texts(await answer(supervisor, 'That too.'))).toEqual(['First.']);
    expect((await seen(created.sessionId)).activities).toEqual([...answeredOnce.activities, 'response: That too.']);
  });
});

describe('the sessions of one issue', () => {
  test('share its topic, and each answer goes to the session that asked', async () => {
    const issue = linear.createIssue();
    const [one, other] = [linear.delegate(issue), linear.mention('And this?', { issue })];
    await deliver(one);
    const first = await answer(supervisor, 'For one.');
    await deliver(other);
    const second = await answer(supervisor, 'For the other.');

    expect(second.topic).toEqual(first.topic);
    expect((await seen(one.sessionId)).activities).toEqual(['thought', 'response: For one.']);
    expect((await seen(other.sessionId)).activities).toEqual(['thought', 'response: For the other.']);
  });

  test('that begin at once get one topic, and all hear the turn that held their prompts', async () => {
    const issue = linear.createIssue();
    const sessions = Array.from({ length: 4 }, () => linear.delegate(issue));
    await Promise.all(sessions.map(deliver));

    expect((await answer(supervisor)).items).toHaveLength(4);
    for (const { sessionId } of sessions) expect(await seen(sessionId)).toEqual(answeredOnce);
  });

  test('keep their topic when the issue moves to another team', async () => {
    const issue = linear.createIssue();
    await deliver(linear.delegate(issue));
    const before = await answer(supervisor);
    linear.updateIssue(issue, { teamKey: 'OPS' });
    await deliver(linear.delegate(issue, { promptContext: 'Again.' }));
    const after = await answer(supervisor);

    expect(after.topic.id).toBe(before.topic.id);
    expect(after.prompt).toMatch(/^OPS-\d+$/m);
  });

  test('know it by its newest name, although an older webhook came last', async () => {
    const issue = linear.createIssue({ title: 'Old title' });
    const created = linear.delegate(issue, { promptContext: 'First.' });
    linear.updateIssue(issue, { teamKey: 'OPS', title: 'New title' });
    await deliver(linear.prompt(created.sessionId, 'Second.'));
    await deliver(created);

    expect((await answer(supervisor)).prompt).toContain(`${issue.identifier}\nNew title`);
  });
});

describe('promise 2: however often it is delivered, an event makes one message and repeats no Linear activity', () => {
  const runOf = async (workflowId: string) => (await temporal.workflow.getHandle(workflowId).describe()).runId;

  test('a redelivery does not run a completed workflow again', async () => {
    const created = delegation('Once.');
    await deliver(created);
    const run = await runOf(created.deliveryId);
    await answerSlowly(supervisor, created.sessionId);
    await deliver(created);

    expect(await runOf(created.deliveryId)).toBe(run);
    expect(await posted(created.sessionId)).toEqual(['Once.']);
    expect(await seenInFull(created.sessionId)).toEqual(answeredSlowly);
  });

  test.each([
    ['one delivery ID', false],
    ['twenty delivery IDs', true],
  ])('twenty copies at once, under %s, are all answered 200 and post once', async (_ids, distinct) => {
    const created = delegation('Once.');
    const copies = Array.from({ length: 20 }, () => (distinct ? { ...created, deliveryId: randomUUID() } : created));
    const answers = await Promise.all(copies.map((copy) => linear.deliver(copy)));
    expect(answers.map(({ status }) => status)).toEqual(Array(20).fill(200));
    expect(await Promise.all(copies.map(({ deliveryId }) => ended(deliveryId)))).toEqual(Array(20).fill('COMPLETED'));

    expect(texts(await answerSlowly(supervisor, created.sessionId))).toEqual(['Once.']);
    expect(await seenInFull(created.sessionId)).toEqual(answeredSlowly);
  });

  test('a replay under a new delivery ID posts nothing, and leaves the session finished', async () => {
    const created = delegation('First.');
    const webhooks = [created, linear.prompt(created.sessionId, 'Second.')];
    for (const webhook of webhooks) await deliver(webhook);
    await answer(supervisor);
    const before = await seenInFull(created.sessionId);
    for (const webhook of webhooks) await deliver({ ...webhook, deliveryId: randomUUID() });

    expect(await supervisor.takeTurn()).toBeUndefined();
    expect(await posted(created.sessionId)).toEqual(['First.', 'Second.']);
    expect(await seenInFull(created.sessionId)).toEqual({ ...before, status: 'complete' });
  });

  test('two follow-ups with the same words are two events', async () => {
    const { sessionId } = delegation();
    await deliver(linear.prompt(sessionId, 'Yes.'));
    await deliver(linear.prompt(sessionId, 'Yes.'));

    expect(texts(await answer(supervisor))).toEqual(['Yes.', 'Yes.']);
  });
});
