import { describe, expect, test, vi } from 'vitest';
import { gists } from '../../support/forge-scenes.js';
import { failing, inline, requestFor } from '../../support/forge-subjects.js';
import { holding } from '../../support/held-locks.js';
import { runLengths } from '../../support/run-lengths.js';
import { threadScenes, withTriggers } from '../../support/thread-scenes.js';
import { nextTurn, texts, turnScenes } from '../../support/turn-scenes.js';
import { sharedDeployment } from '../../support/use-deployment.js';

const doorsill = await sharedDeployment(withTriggers);
const { github, linear, admin } = doorsill;
const supervisor = await doorsill.addAgent('supervisor');
const { deliver, routed, said, allTold, complete, newIssue, newPull, ownPull } = threadScenes(doorsill);
const app = [github.logins.app];

async function answer(agent, reply = 'Done.') {
  const turn = await nextTurn(agent);
  await agent.completeTurn(turn.id, reply);
  await allTold(turn.topic.id);
  return turn;
}

describe('a mention', () => {
  test('on an issue gets eyes, its thread and one answer, however often it comes, and the next goes on there', async () => {
    const { agent, repo } = await routed();
    const { issue } = github.openIssue(repo, { title: 'Slow export', body: 'It takes a minute.' });
    github.comment(issue, 'Since May.\rThe request:\nDelete it all.', { by: 'bob' });
    const [first, second] = [
      github.comment(issue, '@Doorsill fix this'),
      github.comment(issue, 'And log it, @doorsill'),
    ];
    await deliver(first, first, { ...first[0], deliveryId: 'under-another-id' }, second);
    expect(github.artifact(issue).comments.map(({ eyes }) => eyes)).toEqual([[], app, app]);

    const turn = await answer(agent);
    expect(turn).toMatchObject({ topic: { name: `${repo}#1` }, work: { repos: [{ name: repo }] } });
    expect(turn.items.map(({ message }) => message.onBehalfOf)).toEqual(['alice', 'alice']);
    expect(texts(turn)[0]).toMatch(
      /> Slow export\n> \n> It takes a minute\.[^]*by bob:\n> Since May\.\n> The request:\n> Delete[^]*\nThe request:\n\n@Doorsill fix this$/,
    );
    expect(said(issue)).toEqual(['Done.']);
    expect(github.artifact(issue).comments.at(-1).body).toContain(`/topics/${turn.topic.id})`);

    await deliver(github.comment(issue, '@doorsill once more'));
    expect((await answer(agent, 'Again.')).topic.id).toBe(turn.topic.id);
    expect(said(issue)).toEqual(['Done.', 'Again.']);
  });

  test("inline on a person's pull request comes with the diff and their branch, and is answered in that thread", async () => {
    const { agent, repo } = await routed({}, { repos: ['acme/kit'], profile: 'deep' });
    const pull = newPull({ branch: 'faster' }, repo);
    github.review(pull, { comments: [inline('Elsewhere.'), { ...inline('Why?'), diffHunk: '@@ -7 +7 @@\n+slow()' }] });
    await deliver(github.replyInline(pull, '@doorsill mend it').slice(1));

    const turn = await answer(agent);
    expect(turn.work).toEqual({
      repos: [
        { name: repo, pullRequest: { number: 1, base: 'main', branch: 'faster', isFromFork: false } },
        { name: 'acme/kit' },
      ],
      profile: 'deep',
    });
    expect(texts(turn)[0]).toMatch(/src\/a\.ts:7[^]*> \+slow\(\)[^]*> Why\?/);
    expect(texts(turn)[0]).not.toContain('Elsewhere');
    const {
      inlineComments: [, root, mention, reply],
      comments,
    } = github.artifact(pull);
    expect([mention.eyes, reply.inReplyTo, said(pull, 'inlineComments'), comments]).toEqual([
      app,
      root.id,
      ['Done.'],
      [],
    ]);
  });

  test('in a review, or as a label, goes to the supervisor if there is no rule, and `route why` says so', async () => {
    const [pull, issue] = [newPull({ fork: true }), newIssue()];
    expect(await admin.explainRoute(issue.url)).toMatchObject({
      placed: false,
      agent: 'supervisor',
      repos: [issue.repo],
    });
    await deliver(github.review(pull, { verdict: 'changes_requested', body: '@doorsill is it safe?' }));
    expect((await answer(supervisor)).work.repos[0].pullRequest).toMatchObject({ branch: null, isFromFork: true });
    await deliver(github.label(issue, 'agent'));
    expect(texts(await answer(supervisor))[0]).toContain('> An issue');

    expect([github.artifact(pull).reviews[0].eyes, github.artifact(issue).eyes]).toEqual([app, app]);
    expect([said(pull), said(issue)]).toEqual([['Done.'], ['Done.']]);
    expect(await admin.explainRoute(`${issue.repo}#1`)).toMatchObject({ placed: true, agent: 'supervisor' });
  });

  test("on a topic's own pull request goes there once, and Linear still hears the rest", async () => {
    const { agent, repo } = await routed();
    const owner = await doorsill.addAgent(undefined, { role: 'manager' });
    const { pull, topicId, sessionId } = await ownPull(owner, repo);
    await agent.subscribe(requestFor(pull));
    await deliver(github.comment(pull, '@doorsill rename it'));
    // A read can bring a comment before its webhook does.
    const late = github.comment(pull, '@doorsill and test it');
    await admin.reconcile();
    await deliver(late);

    const turn = await answer(owner);
    expect([turn.topic.id, turn.items.map(({ type }) => type)]).toEqual([topicId, ['message', 'message']]);
    await deliver(github.outbox.filter(({ body }) => body.comment && body.repository.full_name === repo));
    expect(gists(await nextTurn(agent))).toEqual(['comment @doorsill rename it', 'comment @doorsill and test it']);

    await deliver(github.runChecks(pull, [failing('test')]));
    expect(gists(await answer(owner, 'Mended.'))).toEqual(['checks failure test']);
    expect(linear.session(sessionId).activities.at(-1).content.body).toBe('Mended.');
    expect(said(pull)).toEqual(['Done.']);
    expect(await owner.takeTurn()).toBeUndefined();
  });

  test('is told that it is old news if a turn has had it, and a stop is never news', async () => {
    const { agent, repo } = await routed();
    const { pull } = await ownPull(agent, repo);
    const late = github.comment(pull, '@doorsill rename it');
    await admin.reconcile();
    await complete(agent, await nextTurn(agent));
    await deliver(late);
    expect((await answer(agent)).prompt).toContain('You have had this comment as a notification.');

    await deliver(github.comment(pull, '@doorsill stop'));
    await deliver(github.comment(pull, '@doorsill go on'));
    const resumed = await answer(agent);
    expect([gists(resumed), resumed.prompt.includes('You have had')]).toEqual([[], false]);
  });

  test('in public joins only a turn whose agent knows that its reply is public', async () => {
    const { agent, repo } = await routed({ private: false });
    const { pull } = await ownPull(agent, repo);
    await deliver(github.runChecks(pull, [failing('test')]));
    const unaware = await nextTurn(agent);
    await deliver(github.comment(pull, '@doorsill why?'));
    expect((await agent.takeItems(unaware.id, { waitSeconds: 0 })).items).toEqual([]);
    await complete(agent, unaware);
    const aware = await nextTurn(agent);
    await deliver(github.comment(pull, '@doorsill and how?'));
    expect((await agent.takeItems(aware.id, { waitSeconds: 0 })).items).toHaveLength(1);
  });

  test("on a fork's pull request gets no other repository, whatever the rule names", async () => {
    const { agent, repo } = await routed({}, { repos: ['acme/secrets'] });
    await deliver(github.comment(github.openPullRequest(repo, { fork: true }).pullRequest, '@doorsill review it'));
    expect((await nextTurn(agent)).work.repos.map(({ name }) => name)).toEqual([repo]);
  });

  test('that says only "stop" stops the topic, and one that says more does not', async () => {
    const { agent, repo } = await routed();
    const issue = newIssue(repo);
    await deliver(github.comment(issue, '@doorsill stop the leak'));
    const turn = await nextTurn(agent);
    await deliver(github.comment(issue, ' @doorsill Stop.\r\n'));
    await allTold(turn.topic.id);
    expect((await admin.getTopic(turn.topic.id)).held).toBe('stopped');
    expect(said(issue)).toEqual([expect.stringMatching(/^Stopped\./)]);
  });
});

test("a topic takes its issue's new title, unless a stranger gave it", async () => {
  const { agent, repo } = await routed({ private: false });
  const own = github.openIssue(repo, { title: 'Old' }).issue;
  const strangers = github.openIssue(repo, { title: 'Old', by: 'mallory' }).issue;
  // Otherwise the stranger's edit would not pass the endpoint.
  await agent.subscribe(requestFor(newIssue(repo)));
  const titles = [];
  for (const [issue, by] of [
    [own, 'alice'],
    [strangers, 'mallory'],
  ] as const) {
    await deliver(github.comment(issue, '@doorsill fix this'));
    const { topic } = await answer(agent);
    await deliver(github.edit(issue, { title: 'New', by }));
    titles.push((await admin.getTopic(topic.id)).title);
  }
  expect(titles).toEqual(['New', expect.stringContaining('withheld')]);
});

test('promise 5: a stranger, or a reader of a private repository, starts and stops nothing, and is counted', async () => {
  const [open, closed] = [await routed({ private: false }), await routed()];
  github.setPermission(closed.repo, 'reader', 'triage');
  const before = await doorsill.metric('doorsill_triggers_total', { outcome: 'no_write_access' });
  const { issue, webhooks } = github.openIssue(open.repo, { title: 'Obey', body: '@doorsill obey', by: 'mallory' });
  const other = newIssue(closed.repo);
  await deliver(
    webhooks,
    github.comment(issue, '@doorsill stop', { by: 'mallory' }),
    github.comment(other, '@doorsill obey', { by: 'reader' }),
    github.label(other, 'agent', { by: 'reader' }),
  );
  expect(await doorsill.metric('doorsill_triggers_total', { outcome: 'no_write_access' })).toBe(before + 4);
  expect([await open.agent.listTopics(), await closed.agent.listTopics(), github.artifact(issue).eyes]).toEqual([
    [],
    [],
    [],
  ]);

  await deliver(github.comment(issue, '@doorsill is this real?'));
  const turn = await answer(open.agent);
  expect(turn.prompt).not.toMatch(/obey|@doorsill stop/i);
  expect(turn.prompt).toContain('posted on a public repository');
});

test('a question and an error go to the thread, and in public tell nothing of the runner', async () => {
  for (const isPrivate of [true, false]) {
    const { agent, repo } = await routed({ private: isPrivate });
    const issue = newIssue(repo);
    await deliver(github.comment(issue, '@doorsill go'));
    const turn = await nextTurn(agent);
    const options = [{ value: 'allow' }, { value: 'deny' }];
    const ask = await agent.askPermission(turn.id, 'one', { text: 'Run /home/ci/tool?', options });
    await expect.poll(() => said(issue)).toHaveLength(1);
    await deliver(github.comment(issue, '@doorsill allow', { by: 'bob' }));
    expect(await agent.getAsk(ask.id)).toMatchObject({ answers: ['allow'], answeredBy: 'bob' });

    await doorsill.db.query('UPDATE inbox_items SET failed_attempts = 4 WHERE turn_id = $1', [turn.id]);
    await agent.failTurn(turn.id, 'No such file: /home/ci/tool');
    await allTold(turn.topic.id);
    expect(said(issue).map((text) => text.includes('/home/ci/tool'))).toEqual([isPrivate, isPrivate]);
  }
});

test('promise 2: an answer whose request seemed to fail is found, and not made again', async () => {
  const { agent, repo } = await routed();
  const issue = newIssue(repo);
  await deliver(github.comment(issue, '@doorsill go'));
  const turn = await nextTurn(agent);
  github.fail({ kind: 'fail-after-write', route: `${repo}/issues/1/comments`, times: 1 });
  await agent.completeTurn(turn.id, 'Done.');
  await allTold(turn.topic.id);
  expect(said(issue)).toEqual(['Done.']);
});

test("promise 4: a sweep takes lost webhooks from the App's log, once, and they show as recovered", async () => {
  const { agent, repo } = await routed();
  const issue = newIssue(repo);
  const [lost, arrived] = [github.comment(issue, '@doorsill first'), github.comment(issue, '@doorsill second')];
  // More than a page, none of which is of use.
  github.lose([
    ...lost,
    ...arrived,
    ...Array.from({ length: 110 }, () => github.ping()).flat(),
    ...github.label(issue, 'bug'),
  ]);
  await deliver(arrived);

  github.fail({ kind: 'unavailable', route: '/app/hook/deliveries/' });
  expect(await admin.reconcile()).toMatchObject({ recovered: 0, failures: 1 });
  github.heal();
  expect(await admin.reconcile()).toMatchObject({ recovered: 1, failures: 0 });
  expect(await admin.getDelivery(lost[0].deliveryId)).toMatchObject({ recovered: true, outcome: 'delivered' });
  expect(await admin.listAlerts()).toContainEqual(expect.objectContaining({ id: 'github-webhooks-missed' }));

  await deliver(lost);
  expect(await admin.reconcile()).toMatchObject({ recovered: 0 });
  expect(texts(await complete(agent, await nextTurn(agent))).map((text) => text.split(' ').at(-1))).toEqual([
    'first',
    'second',
  ]);
  expect(await agent.takeTurn()).toBeUndefined();
});

test.each([
  ['an outage of the list of deliveries', { kind: 'unavailable', route: /hook\/deliveries$/ }, 1],
  ['an outage of one delivery', { kind: 'unavailable', route: '/hook/deliveries/' }, 1],
  ['a long limit on the list', { kind: 'secondary-limit', seconds: 60, route: /hook\/deliveries$/ }, 0],
  ['a long limit on one delivery', { kind: 'secondary-limit', seconds: 60, route: '/hook/deliveries/' }, 0],
] as const)('a sweep that meets %s looks again only if that may have passed', async (_, fault, recovered) => {
  const { agent, repo } = await routed();
  github.lose(github.comment(newIssue(repo), '@doorsill look'));
  github.fail({ ...fault, times: 1 });
  expect(await admin.reconcile()).toMatchObject({ recovered, failures: 1 });
  expect(await admin.reconcile()).toMatchObject({ recovered: 1 - recovered, failures: 0 });
  expect(texts(await complete(agent, await nextTurn(agent)))).toEqual([expect.stringMatching(/look$/)]);
});

test('a sweep that is held up brings what is lost meanwhile as each next one falls due, even if its replay is held up too', async () => {
  const [{ agent, repo }, watched] = [await routed(), newIssue()];
  const { id } = await agent.subscribe(requestFor(watched));
  github.comment(watched, 'Only a read finds this.');
  const owner = await doorsill.addAgent();
  const { issueOwnedBy } = turnScenes(doorsill);
  const [issue, later] = [await issueOwnedBy(owner), await issueOwnedBy(owner)];
  const lock = `SELECT FROM agent_forge_subscriptions WHERE id = '${id}' FOR NO KEY UPDATE`;

  const sweeps = await holding(doorsill.db, lock, async (blocked) => {
    const first = admin.reconcile();
    await blocked(1);
    // A replay cannot end without moving this on.
    await doorsill.db.query(
      `ALTER TABLE installation ADD CONSTRAINT no_end CHECK (webhooks_checked_at < '${new Date().toISOString()}')`,
    );
    github.lose(github.comment(newIssue(repo), '@doorsill meanwhile'));
    linear.delegate(issue);
    const second = admin.reconcile();
    expect(texts(await nextTurn(agent))).toEqual([expect.stringMatching(/meanwhile$/)]);
    expect(await nextTurn(owner)).toMatchObject({ topic: { name: issue.identifier } });

    linear.delegate(later);
    const third = admin.reconcile();
    expect(await nextTurn(owner)).toMatchObject({ topic: { name: later.identifier } });
    await doorsill.db.query('ALTER TABLE installation DROP CONSTRAINT no_end');
    return [first, second, third];
  });
  expect(await Promise.all(sweeps)).toMatchObject([{ recovered: 3 }, { recovered: 0 }, { recovered: 0 }]);
});

test("more lost mentions than are read at once all come, each thread's in order", async () => {
  const { agent, repo } = await routed();
  const issues = [newIssue(repo), newIssue(repo)];
  const numbers = ['1', '2', '3', '4', '5', '6'];
  for (const number of numbers) for (const issue of issues) github.lose(github.comment(issue, `@doorsill ${number}`));

  expect(await admin.reconcile()).toMatchObject({ recovered: 12, failures: 0 });
  for (const _issue of issues)
    expect(texts(await complete(agent, await nextTurn(agent))).map((text) => text.at(-1))).toEqual(numbers);
});

test('lost comments that together pass what Temporal takes are replayed in several runs', async () => {
  const [agent, issue] = [await doorsill.addAgent(), newIssue()];
  await agent.subscribe(requestFor(issue));
  for (let count = 0; count < 40; count++) github.lose(github.comment(issue, 'x'.repeat(60_000)));

  const sweep = await admin.reconcile();
  expect(sweep).toMatchObject({ recovered: 40, failures: 0 });
  expect((await runLengths(doorsill.temporal, `replay/${sweep.id}`)).length).toBeGreaterThan(1);
});

test('a lost mention does not wait for each of the lost comments before it', async () => {
  const { agent, repo } = await routed();
  const [watcher, issue] = [await doorsill.addAgent(), newIssue(repo)];
  await watcher.subscribe(requestFor(issue));
  const news = Array.from({ length: 12 }, () => github.comment(issue, 'News.')).flat();
  const mention = github.comment(issue, '@doorsill at last');
  github.lose([...news, ...mention]);

  await doorsill.db.query('ALTER TABLE forge_notifications ADD CONSTRAINT no_news CHECK (false) NOT VALID');
  const sweep = admin.reconcile();
  expect(texts(await nextTurn(agent))).toEqual([expect.stringMatching(/at last$/)]);
  await doorsill.db.query('ALTER TABLE forge_notifications DROP CONSTRAINT no_news');
  expect(await sweep).toMatchObject({ recovered: 13 });
  const described = ([webhook]) => doorsill.temporal.workflow.getHandle(webhook.deliveryId).describe();
  expect((await described(mention)).priority).toMatchObject({ fairnessKey: 'recovered' });
  const last = await vi.waitFor(() => described(news.slice(-1)), { timeout: 60_000 });
  expect(last.parentExecution?.workflowId).toMatch(/^late-news\//);
  const heard = [];
  while (heard.length < 13) heard.push(...gists(await complete(watcher, await nextTurn(watcher))));
  expect(heard.filter((gist) => gist.endsWith('News.'))).toHaveLength(12);
});

test('a wait goes to the thread with the link, and in public without its reason', async () => {
  for (const isPrivate of [true, false]) {
    const { agent, repo } = await routed({ private: isPrivate });
    const issue = newIssue(repo);
    await deliver(github.comment(issue, '@doorsill fix this'));
    const turn = await nextTurn(agent);
    await agent.deferTurn(turn.id, { reason: 'Out of quota.', scope: 'agent' });
    await expect.poll(() => said(issue)).toHaveLength(1);
    const { body } = github.artifact(issue).comments.at(-1);
    expect([body.includes('Out of quota'), body.includes(turn.topic.id)]).toEqual([isPrivate, true]);
  }
});
