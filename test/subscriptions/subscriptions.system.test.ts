import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { forgeScenes, gists, quietDeployment } from '../support/forge-scenes.js';
import { allIn, allInProject, failing, requestFor } from '../support/forge-subjects.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, linear, db, admin } = doorsill;
const { newRepo, newPull, newIssue, watch, deliver, finishNext, shown } = forgeScenes(doorsill);
const { delegate } = turnScenes(doorsill);
const supervisor = await doorsill.addAgent('supervisor');

describe('subscribing', () => {
  test('answers with the current state, notifies of nothing, and makes a topic named for the artifact', async () => {
    const pull = newPull({ title: 'Add widgets' });
    github.review(pull, { verdict: 'approved' });
    github.review(pull, { body: 'One more thing.' });
    github.runChecks(pull, [failing('test')]);
    const { agent, first } = await watch(pull);

    expect(first).toMatchObject({
      revision: expect.stringMatching(/^[0-9a-f]{64}$/),
      deliveredRevision: first.revision,
      current: { title: 'Add widgets', state: 'open', headSha: pull.headSha, checks: { state: 'failure' } },
    });
    expect(first.current.reviews).toEqual([{ author: 'bob', state: 'approved' }]);
    await deliver(github.comment(pull, 'Hello.'));
    const turn = await nextTurn(agent);
    expect(gists(turn)).toEqual(['comment Hello.']);
    expect(turn.topic).toMatchObject({ name: `${pull.repo}#1`, channelId: agent.homeChannelId });
  });

  test('twice, even at once, returns the same subscription', async () => {
    const agent = await doorsill.addAgent();
    const request = allIn(newRepo(), 'issue');
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => agent.subscribe(request)));
    expect([...others, await agent.subscribe(request)]).toEqual([first, first, first]);
    expect(first?.current).toEqual({});
  });

  test('reads the artifact, which notifies earlier subscribers alone', async () => {
    const issue = newIssue();
    const earlier = await watch(issue);
    github.comment(issue, 'Lost.');
    const later = await watch(issue);
    expect([gists(await nextTurn(earlier.agent)), await later.agent.takeTurn()]).toEqual([
      ['comment Lost.'],
      undefined,
    ]);
    expect([await earlier.delivered(), await later.delivered()]).toEqual([
      earlier.first.revision,
      later.first.revision,
    ]);
  });

  test('answers 503 if its read is cut, and a repeat notifies of nothing', async () => {
    const [agent, issue] = [await doorsill.addAgent(), newIssue()];
    github.comment(issue, 'Old.');
    github.fail({ kind: 'cut', route: `${issue.repo}/issues/1/comments`, times: 1 });
    await expect(agent.subscribe(requestFor(issue))).rejects.toMatchObject({ status: 503 });
    const { revision, deliveredRevision } = await agent.subscribe(requestFor(issue));
    expect([deliveredRevision, await agent.takeTurn()]).toEqual([revision, undefined]);
  });

  test('leaves nothing behind when it is refused for a permission that the App lacks', async () => {
    const agent = await doorsill.addAgent();
    github.setAppPermissions({ checks: undefined });
    onTestFinished(() => github.setAppPermissions({ checks: 'read' }));
    await expect(agent.subscribe(requestFor(newPull()))).rejects.toThrow(/permissions/);
    expect(await agent.listSubscriptions()).toEqual([]);
  });
});

test('another agent can neither see nor end a subscription, nor subscribe into its topic', async () => {
  const issue = newIssue();
  const { agent, first } = await watch(issue);
  await expect(supervisor.getSubscription(first.id)).rejects.toMatchObject({ status: 404 });
  await expect(supervisor.unsubscribe(first.id)).rejects.toMatchObject({ status: 404 });
  const intruding = supervisor.subscribe({ ...requestFor(issue), topicId: first.topicId });
  await expect(intruding).rejects.toMatchObject({ status: 404 });
  expect([await supervisor.listSubscriptions(), await agent.listSubscriptions()]).toEqual([[], [first]]);
});

test('the last unsubscribe removes the cursor', async () => {
  const issue = newIssue();
  const left = [];
  for (const { agent, first } of [await watch(issue), await watch(issue)]) {
    await agent.unsubscribe(first.id);
    left.push((await db.query('SELECT FROM forge_artifact_cursors WHERE repo = $1', [issue.repo])).rowCount);
  }
  expect(left).toEqual([1, 0]);
});

describe('a wrong subscription is refused with a problem document that says what to change', () => {
  const [onGitHub, onLinear] = [requestFor(newPull()), requestFor(linear.createIssue())];
  const project = allInProject(linear.createProject('Launch'));
  const moved = newIssue();
  github.transferIssue(moved, newRepo());

  test.each<[string, object, RegExp]>([
    ['no number', { ...onGitHub, number: undefined }, /^number: Give the number.*"container"/],
    ['the number 0', { ...onGitHub, number: 0 }, /^number: /],
    ['a number that does not exist', { ...onGitHub, number: 99 }, /^number: .*Check the number/],
    ['a container with a number', { ...onGitHub, scope: 'container' }, /^number: .*Leave it out/],
    ['a project on GitHub', { ...onGitHub, project: project.project }, /^project: .*Leave it out/],
    ['a repo with no owner', { ...onGitHub, repo: 'widgets' }, /^repo: .*owner\/name/],
    [
      'a repo that the App cannot see',
      { ...onGitHub, repo: newRepo({ installed: false }) },
      /^repo: .*install the App/,
    ],
    ['an issue that is a pull request', { ...onGitHub, kind: 'issue' }, /^kind: .*"pull_request"/],
    ['an issue that was transferred', requestFor(moved), /^number: .*transferred to http/],
    ['a pull request on Linear', { ...onLinear, kind: 'pull_request' }, /^kind: .*"issue"/],
    ['a Linear issue that does not exist', { ...onLinear, number: 999 }, /^number: .*ENG-999/],
    ['a Linear container with no project', { ...project, project: undefined }, /^project: .*UUID/],
    ['a project that does not exist', { ...project, project: randomUUID() }, /^project: .*Check its UUID/],
  ])('%s', async (_fault, request, advice) => {
    const response = await fetch(`${doorsill.url}/api/v1/subscriptions`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${supervisor.token}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(request),
    });
    expect(response.headers.get('Content-Type')).toContain('application/problem+json');
    expect(await response.json()).toMatchObject({ status: 400, detail: expect.stringMatching(advice) });
    expect(await supervisor.listSubscriptions()).toEqual([]);
  });
});

describe.each(['a hand-off', "an agent's removal"])('%s carries subscriptions and their items', (way) => {
  /** A giver with one comment in an open turn and one pending. The receiver may subscribe between the two. */
  async function passed(receiverSubscribes: boolean) {
    const receiver = await doorsill.addAgent();
    const giver = await doorsill.addAgent(undefined, { parent: receiver.handle });
    const issue = newIssue();
    const { first, workflow } = await watch(issue, giver);
    await deliver(github.comment(issue, 'Leased.'));
    await nextTurn(giver);
    const own = receiverSubscribes ? await watch(issue, receiver) : undefined;
    await deliver(github.comment(issue, 'Pending.'));
    await expect.poll(() => shown(first.id)).toMatchObject({ details: expect.stringContaining('1 more') });
    await (way === 'a hand-off' ? giver.handOff(first.topicId, receiver.handle) : admin.removeAgent(giver.handle));
    return { receiver, issue, first, workflow, own };
  }

  test('to an agent whose acks then count', async () => {
    const { receiver, issue, first, workflow } = await passed(false);
    await deliver(github.comment(issue, 'Later.'));
    expect(gists(await finishNext(receiver))).toEqual(['comment Leased.', 'comment Pending.', 'comment Later.']);
    await workflow.result();
    const { revision, deliveredRevision, topicId } = await receiver.getSubscription(first.id);
    expect([deliveredRevision, topicId]).toEqual([revision, first.topicId]);
  });

  test('to an agent that already subscribes, which then hears each thing once', async () => {
    const { receiver, workflow, own } = await passed(true);
    await workflow.result();
    const heard = [...gists(await finishNext(receiver)), ...gists(await finishNext(receiver))];
    expect([heard.sort(), await receiver.takeTurn()]).toEqual([['comment Leased.', 'comment Pending.'], undefined]);
    expect(await receiver.listSubscriptions()).toMatchObject([{ id: own!.first.id }]);
  });

  test('and the Temporal UI names the agent that is now waited for', async () => {
    const { receiver, first } = await passed(false);
    await expect.poll(() => shown(first.id)).toMatchObject({ agent: receiver.handle });
  });
});

test('a subscription delivers into the topic that it names', async () => {
  const [agent, pull] = [await doorsill.addAgent(), newPull()];
  await delegate('Fix it.', agent);
  const { topic } = await finishNext(agent);
  await agent.subscribe({ ...requestFor(pull), topicId: topic.id });
  await deliver(github.merge(pull));
  expect((await nextTurn(agent)).topic).toEqual(topic);
});
