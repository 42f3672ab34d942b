import { describe, expect, test } from 'vitest';
import { epicScenes, epicSettings } from '../support/epic-scenes.js';
import { linearWatch } from '../support/linear-watch.js';
import { peopleScenes, refusal } from '../support/people.js';
import { seenIn, stopped } from '../support/session-scenes.js';
import { threadScenes } from '../support/thread-scenes.js';
import { nextTurn, texts } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(epicSettings);
const { linear, github, admin, temporal } = doorsill;
await doorsill.addAgent('supervisor');
const { plan, send } = epicScenes(doorsill);
const { shows, command } = linearWatch(doorsill);
const { lookNow } = threadScenes(doorsill);
const { person } = await peopleScenes(doorsill);

const responses = (sessionId) => seenIn(linear, sessionId).activities.filter((one) => one.startsWith('response'));
const stop = (sessionId) => send(linear.prompt(sessionId, 'Stop', { signal: 'stop' }));

describe('an agent', () => {
  test('makes sub-issues and links once, whatever answers are lost, and reads them', async () => {
    const { agent, parent, issues } = await plan({ schema: [] });
    linear.relate(parent, 'related', issues.schema);
    linear.fail({ kind: 'fail-after-write', operation: 'issueRelationCreate', times: 1 });
    const before = linear.outbox.length;
    const input = {
      repo: 'ENG',
      title: 'api',
      parent: parent.identifier,
      blockedBy: [issues.schema.url],
      requestId: 'one',
    };
    const { number } = await agent.useTool('create_issue', input);
    await agent.useTool('create_issue', input);

    const [, made, ...others] = linear.linksOf(parent).children;
    expect([made.number, others, linear.linksOf(made).blockers]).toEqual([number, [], [issues.schema]]);
    // An epic must not see it before it has its blockers.
    expect(linear.outbox.slice(before).map(({ body }) => body.data.parentId)).toEqual([undefined, parent.id]);
    const linked = ({ identifier, title }) => ({ identifier, title, state: 'Todo', isOpen: true });
    expect(await agent.useTool('read_artifact', { repo: 'ENG', number })).toMatchObject({
      parent: linked(parent),
      children: [],
      blockedBy: [linked(issues.schema)],
    });
    expect(await agent.useTool('read_artifact', { repo: parent.url })).toMatchObject({
      parent: null,
      children: [linked(issues.schema), linked(made)],
      blockedBy: [],
    });
  });

  test('links to nothing that is missing or past its limits, and sees no title there', async () => {
    const { agent, parent, repo } = await plan({});
    const secret = linear.createIssue({ teamKey: 'OPS', title: 'Secret' });
    linear.relate(secret, 'blocks', parent);
    await admin.limitAgent(agent.handle, { repos: [repo], teams: ['ENG'] });
    const make = (fields) => agent.useTool('create_issue', { repo: 'ENG', title: 'Never made', ...fields });

    await expect(make({ parent: 'ENG-99999' })).rejects.toMatchObject(refusal(400, /^parent: .*no issue ENG-99999/));
    await expect(make({ blockedBy: [secret.identifier] })).rejects.toMatchObject(refusal(403, /^blockedBy: /));
    await expect(make({ blockedBy: ['acme/shop#1'] })).rejects.toMatchObject(refusal(400, /^blockedBy: Give a Linear/));
    await expect(make({ repo, parent: 'ENG-1' })).rejects.toMatchObject(refusal(400, /^parent: It is for Linear/));
    expect(linear.issues().map(({ title }) => title)).not.toContain('Never made');
    expect((await agent.useTool('read_artifact', { repo: parent.url })).blockedBy).toEqual([
      { identifier: secret.identifier, state: 'Todo', isOpen: true },
    ]);
  });
});

describe('a blocked issue', () => {
  test('promise 6: says what it waits for, and starts when the last blocker is done or merged', async () => {
    const { agent, issues, delegate, work, finish, nextPrompt } = await plan({ a: [], b: [], c: ['a', 'b'] });
    await delegate(issues.a);
    const { pull } = await work();
    const sessionId = await delegate(issues.c);
    const both = `blocked by ${issues.a.identifier}, ${issues.b.identifier}. It starts by itself`;
    expect(await shows(sessionId, both)).toBe('complete');

    await finish('b');
    const reasons = async () => (await admin.listWaits({ kind: 'blocked' })).map(({ reason }) => reason);
    await expect.poll(reasons).toContain(`It is blocked by ${issues.a.identifier}.`);
    expect(await agent.takeTurn()).toBeUndefined();

    await send(github.merge(pull));
    expect(await nextPrompt()).toMatchObject({ issue: { title: 'c' }, attempt: 1 });
    const holder = temporal.workflow.getHandle(`blockers/${issues.c.id}`);
    await holder.result();
    expect(await holder.describe()).toMatchObject({
      taskQueue: 'doorsill-sessions',
      priority: { priorityKey: 2, fairnessKey: 'held' },
    });
  });

  test("starts anyway on a person's reply, also after a hand-off, and even if the reply comes first", async () => {
    const { agent, issues, delegate } = await plan({ a: [], b: ['a'], c: ['a'] });
    const sessionId = await delegate(issues.b);
    const other = await doorsill.addAgent(undefined, { role: 'manager' });
    const [{ topic }] = (await admin.listWaits({ kind: 'blocked' })).filter((wait) => wait.agent === agent.handle);
    await admin.handOff(topic.id, other.handle);
    expect(await other.takeTurn()).toBeUndefined();
    await send(linear.prompt(sessionId, 'Go ahead.'));
    expect(texts(await nextTurn(other))).toContain('Go ahead.');

    const late = linear.delegate(issues.c);
    for (const webhook of [linear.prompt(late.sessionId, 'Start now.'), late])
      await linearWatch(doorsill).deliver(webhook);
    expect(texts(await nextTurn(agent))).toHaveLength(2);
  });

  test('starts after a sweep when its link is removed, of which no webhook tells', async () => {
    const { take, issues, delegate } = await plan({ a: [], b: [] });
    const unlink = linear.relate(issues.a, 'blocks', issues.b);
    await shows(await delegate(issues.b), 'blocked by');
    unlink();
    await admin.reconcile();
    expect((await take()).issue.title).toBe('b');
  });

  test('is held while Linear cannot say, and then turns out to be an epic', async () => {
    const { delegate, nextPrompt } = await plan({ a: [] });
    linear.fail({ kind: 'unavailable', operation: 'issues' });
    await shows(await delegate(), 'Linear could not be read in time');
    linear.heal();
    expect((await nextPrompt()).issue.title).toBe('a');
  });
});

describe('an epic', () => {
  test('works a diamond in order, briefs each child, and ends with one summary', async () => {
    const epic = await plan({ a: [], b: ['a'], c: ['a'], d: ['b', 'c'] });
    const { issues, parent } = epic;
    const sessionId = await epic.delegate();
    const first = await epic.work(1);
    expect([first.name, epic.started()]).toEqual(['a', ['a']]);
    expect(first.turn.prompt).toContain('Rebuild the checkout.');
    await epic.shows({ a: 'in_review', b: 'blocked', c: 'blocked', d: 'blocked' });
    expect(linear.session(sessionId).status).toBe('active');
    const { output } = await command('epic', 'show', parent.identifier.toLowerCase());
    expect(output).toMatch(
      new RegExp(`${issues.d.identifier} +Blocked .* It waits for ${issues.b.identifier}, ${issues.c.identifier}`),
    );

    await send(github.merge(first.pull));
    const middle = [await epic.work(0.25), await epic.work(0.25)];
    expect(middle[0].turn.prompt).toMatch(
      new RegExp(`${issues.a.identifier} is done.[^]*${first.pull.url}[^]*Opened it for a`),
    );
    await Promise.all(middle.map(({ pull }) => send(github.merge(pull))));
    const last = await epic.work();
    await send(github.merge(last.pull));

    expect(await shows(sessionId, 'The epic has ended: 4 of 4')).toBe('complete');
    expect(responses(sessionId)).toEqual([
      expect.stringMatching(new RegExp(`${last.pull.url}[^]*In all it cost at least \\$1.50`)),
    ]);
    expect(Object.values(issues).map((issue) => linear.sessionIds(issue).length)).toEqual([1, 1, 1, 1, 1]);
    expect(await epic.read()).toMatchObject({ state: 'ended', costUsd: 1.5, hasUnknownCost: true });
    await expect
      .poll(() => linear.session(sessionId).plan.map(({ status }) => status))
      .toEqual(Array(4).fill('completed'));
    await temporal.workflow.getHandle(`epic/${parent.id}`).result();
  });

  test('works on three at once by priority, awaits what a person has taken, and follows edits', async () => {
    const epic = await plan({ low: [], none: [], urgent: [], high: [], mine: [], after: ['mine'] });
    const { issues } = epic;
    for (const [name, priority] of [
      ['low', 4],
      ['urgent', 1],
      ['high', 2],
    ])
      linear.updateIssue(issues[name], { priority });
    linear.updateIssue(issues.mine, { assignee: 'Test User B' });
    await epic.delegate();
    await epic.shows({
      urgent: 'working',
      high: 'working',
      low: 'working',
      none: 'queued',
      mine: 'taken',
      after: 'blocked',
    });

    // Neither the link nor the removal has a webhook, and each is seen before the start that it bears on.
    linear.relate(issues.low, 'blocks', issues.none);
    linear.removeIssue(issues.after);
    await epic.finish('mine');
    await epic.finish('urgent');
    await epic.shows({ mine: 'done', urgent: 'done', none: 'blocked' });

    const group = await epic.add('group');
    await epic.add('inner', { parent: group });
    await send(linear.issueCreated(group));
    await epic.shows({ group: 'parent', inner: 'working' });
    await expect.poll(epic.started).toEqual(['low', 'urgent', 'high', 'inner']);
    await epic.finish('inner');
    await epic.shows({ group: 'done' });
  });

  test('holds only what depends on a failed or cancelled child, and asks a person', async () => {
    const epic = await plan({ a: [], b: ['a'], c: [], d: ['c'] });
    const { issues, parent } = epic;
    linear.updateIssue(issues.c, { state: 'Canceled' });
    const sessionId = await epic.delegate();
    expect(await shows(sessionId, `It holds ${issues.d.identifier}. Should the epic go on`)).toBe('awaitingInput');
    const { pull } = await epic.work();
    await expect(person.skipChild(parent.id, issues.a.identifier)).rejects.toMatchObject(
      refusal(409, /has not failed/),
    );
    await send(linear.prompt(sessionId, 'Go on without it'));
    const next = await epic.work();
    expect([next.name, next.turn.prompt]).toEqual(['d', expect.stringContaining('will not be done')]);

    await send(github.closeArtifact(pull));
    await epic.agent.completeTurn((await nextTurn(epic.agent)).id);
    await shows(sessionId, 'was closed without a merge');
    await send(linear.prompt(sessionId, 'Wait for it'));
    await expect.poll(() => linear.session(sessionId).status).toBe('active');
    await epic.shows({ a: 'failed', b: 'blocked', c: 'skipped' });
    expect((await command('epic', 'skip', parent.identifier, issues.a.identifier)).code).toBe(0);
    // Neither answer went to the agent.
    expect((await epic.nextPrompt()).issue.title).toBe('b');
  });

  test('refuses a cycle by name until it is mended, and more than 200 sub-issues', async () => {
    const epic = await plan({ a: [], b: ['a'], c: [] });
    const { a, b } = epic.issues;
    const unlink = linear.relate(b, 'blocks', a);
    const sessionId = await epic.delegate();
    const ring = (x, y) => `${x.identifier} → ${y.identifier} → ${x.identifier}`;
    expect(await shows(sessionId, new RegExp(`^error: .*(${ring(a, b)}|${ring(b, a)})`))).toBe('error');
    expect([(await epic.read()).state, epic.started()]).toEqual(['refused', []]);
    unlink();
    await send(linear.updateIssue(a, { title: 'a' }));
    await epic.shows({ a: 'working', b: 'blocked', c: 'working' });

    const large = await plan({});
    for (let count = 0; count < 201; count++) linear.createIssue({ parent: large.parent });
    await shows(await large.delegate(), 'An epic can have 200 sub-issues');
    expect(linear.linksOf(large.parent).children.flatMap(linear.sessionIds)).toEqual([]);
  });

  test("stops every child with its parent, and a reply resumes all but what a person's own stop holds", async () => {
    const epic = await plan({ a: [], b: [], c: [], d: [] });
    const { issues } = epic;
    const sessionId = await epic.delegate();
    const turns = [await epic.nextPrompt(), await epic.nextPrompt(), await epic.nextPrompt()];
    await stop(sessionId);
    for (const name of ['a', 'b', 'c']) await shows(linear.sessionIds(issues[name])[0], stopped);
    for (const { id } of turns) expect(await temporal.workflow.getHandle(`turn/${id}`).result()).toBe('cancelled');
    await epic.shows({ a: 'stopped', b: 'stopped', c: 'stopped', d: 'queued' });
    await person.stopTopic(turns.find(({ issue }) => issue.title === 'c').topic.id);

    await send(linear.prompt(sessionId, 'Carry on.'));
    const resumed = {};
    for (let count = 0; count < 4; count++) {
      const turn = await epic.take();
      resumed[turn.issue.title] = turn;
    }
    expect(Object.keys(resumed).sort()).toEqual(['a', 'b', 'd', 'parent']);
    expect(resumed.a.prompt).toMatch(/was cut short[^]*Rebuild the checkout/);
    expect([texts(resumed.parent), resumed.parent.work.isEpic]).toEqual([['Carry on.'], true]);
    await epic.shows({ c: 'failed' });
  });

  test('resumes no child that is blocked or was finished meanwhile, and ends while stopped if its parent is completed', async () => {
    const epic = await plan({ a: [], held: ['a'], finished: [] });
    await shows(await epic.delegate(epic.issues.held), 'blocked by');
    const sessionId = await epic.delegate();
    await epic.nextPrompt();
    await epic.nextPrompt();
    // Linear has no conditional update, so marking it as started would undo a Done in the same instant.
    await expect.poll(() => linear.issue(epic.issues.finished).state).toBe('In Progress');
    await stop(sessionId);
    await epic.shows({ a: 'stopped', finished: 'stopped' });
    linear.updateIssue(epic.issues.finished, { state: 'Done' });

    await send(linear.prompt(sessionId, 'Carry on.'));
    await epic.shows({ a: 'working', finished: 'done' });
    expect([await epic.take(), await epic.take()].map(({ issue }) => issue.title).sort()).toEqual(['a', 'parent']);
    expect(await epic.agent.takeTurn()).toBeUndefined();

    await stop(sessionId);
    await epic.shows({ a: 'stopped' });
    await epic.finish('parent');
    await shows(sessionId, 'The epic has ended: 1 of 3');
  });

  test('promise 6: has one budget for all its children, and goes on when that is raised', async () => {
    const epic = await plan({ a: [], b: [], c: ['a'] });
    await admin.setBudget(epic.agent.handle, { perTopicUsd: 1 });
    const sessionId = await epic.delegate();
    const done = [await epic.work(0.6), await epic.work(0.6)];
    await shows(sessionId, 'has used $1.20 of its budget of $1.00');
    // What a deleted child has spent stays spent.
    await send(linear.removeIssue(epic.issues.b), github.merge(done.find(({ name }) => name === 'a').pull));
    await expect.poll(epic.read).toMatchObject({ costUsd: 1.2, issues: [{ state: 'done' }, { state: 'queued' }] });
    expect(await epic.agent.takeTurn()).toBeUndefined();

    await admin.setTopicBudget((await epic.read()).topic.id, 5);
    expect((await epic.nextPrompt()).issue.title).toBe('c');
    await expect
      .poll(async () => (await admin.listWaits()).filter(({ agent }) => agent === epic.agent.handle))
      .toEqual([]);
  });

  test('is proposed by an agent, starts only on approval, and stacks a child on a green pull request', async () => {
    const epic = await plan({ a: [], b: ['a'] }, { labels: [] });
    const { agent, repo } = epic;
    const sessionId = await epic.delegate();
    const propose = async () => {
      const turn = await nextTurn(agent);
      const asked = await agent.useTool('propose_epic', { stack: true }, turn.topic.id);
      expect(await agent.useTool('propose_epic', { stack: true }, turn.topic.id)).toEqual(asked);
      await agent.completeTurn(turn.id);
      return asked.askId;
    };
    await person.answerAsk(await propose(), ['Not now']);
    await propose();
    await shows(sessionId, /^elicitation: Run ENG-\d+ as an epic/);
    expect([(await epic.read()).state, epic.started()]).toEqual(['proposed', []]);
    await expect
      .poll(() => seenIn(linear, sessionId).activities.filter((one) => one.startsWith('elicit')))
      .toHaveLength(2);
    await send(linear.prompt(sessionId, 'Start the epic'));

    const below = await epic.work();
    await epic.shows({ a: 'in_review', b: 'blocked' });
    github.setMergeable(below.pull, true);
    await send(github.runChecks(below.pull, [{ name: 'test' }]));
    await lookNow(below.turn.topic.id);
    const above = await epic.work();
    expect(above.turn.work.repos).toEqual([{ name: repo, base: 'work/a' }]);
    expect(github.artifact(above.pull).base).toBe('work/a');

    await send(github.push(below.pull));
    const moved = await epic.nextPrompt();
    expect([moved.issue.title, moved.prompt]).toEqual([
      'b',
      expect.stringContaining(`has moved to ${github.artifact(below.pull).headSha}`),
    ]);
    await agent.completeTurn(moved.id);
    await send(github.merge(below.pull));
    const merged = await epic.nextPrompt();
    expect(merged.prompt).toContain('has been merged into `main`');
    expect([merged.work.repos[0].base, github.artifact(above.pull).base]).toEqual([undefined, 'main']);
  });
});
