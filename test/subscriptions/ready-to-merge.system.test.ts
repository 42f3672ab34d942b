import { expect, test } from 'vitest';
import { gists, notificationsOf, quietDeployment } from '../support/forge-scenes.js';
import { failing, inline } from '../support/forge-subjects.js';
import { threadScenes } from '../support/thread-scenes.js';
import { nextTurn } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, linear, admin, db } = doorsill;
await doorsill.addAgent('supervisor');
const { deliver, newRepo, newPull, ownPull, lookNow, allTold, finishNext, complete, watch } = threadScenes(doorsill);

async function scene(protection = {}) {
  const [agent, repo] = [await doorsill.addAgent(undefined, { role: 'manager' }), newRepo()];
  github.protect(repo, 'main', protection);
  const own = await ownPull(agent, repo);
  return {
    agent,
    repo,
    ...own,
    state: async () => (await admin.getContext(own.topicId)).pullRequests[0].readiness?.state,
  };
}

test.each([
  ['a ruleset', {}],
  ['branch protection', { classic: true }],
])('a pull request goes through each state under %s, in the side panel and in Linear', async (_name, how) => {
  const { agent, pull, topicId, sessionId, state } = await scene({ checks: ['test', 'deploy'], approvals: 1, ...how });
  const label = async () =>
    allTold(topicId).then(() => linear.session(sessionId).externalUrls.at(-1).label.split(': ')[1]);
  const ready = async () => (await admin.listPullRequests('ready')).some(({ topic }) => topic.id === topicId);
  github.setMergeable(pull, true);
  await deliver(github.runChecks(pull, [{ name: 'test' }]));
  expect([await agent.takeTurn(), await state(), await label()]).toEqual([
    undefined,
    'waiting_for_checks',
    'waiting for checks',
  ]);

  await deliver(github.setStatus(pull, { context: 'deploy', state: 'success' }));
  expect([await state(), await label()]).toEqual(['working', 'the agent is working']);
  await lookNow(topicId);
  expect(gists(await finishNext(agent))).toEqual(['checks success']);
  expect([await state(), await label(), await ready()]).toEqual(['waiting_for_review', 'waiting for review', false]);

  await deliver(github.review(pull, { verdict: 'approved' }));
  await lookNow(topicId);
  await finishNext(agent);
  expect([await state(), await label(), await ready()]).toEqual(['ready', 'ready to merge', true]);
  await deliver(github.merge(pull));
  expect([await state(), await label(), await ready()]).toEqual([undefined, 'merged', false]);
});

test('a moved base is looked at until GitHub knows. A conflict is told once, and being behind only where it blocks', async () => {
  const { agent, repo, pull, topicId } = await scene();
  async function moveBase(mergeable) {
    await deliver(github.pushBranch(repo, 'main'));
    await lookNow(topicId);
    github.setMergeable(pull, mergeable);
    await lookNow(topicId);
    const turn = await agent.takeTurn();
    return turn && gists(await complete(agent, turn));
  }
  expect(await moveBase(true)).toBeUndefined();
  expect(await moveBase(false)).toEqual(['update mergeConflict=true']);
  expect(await moveBase(false)).toBeUndefined();
  github.protect(repo, 'main', { checks: ['test'], strict: true });
  expect(await moveBase(true)).toEqual(['update behindBase=true']);
  expect(await moveBase(true)).toBeUndefined();
});

test('a check is told when it fails, before its suite ends, and a cancelled one as what it is', async () => {
  const { agent, pull } = await scene({ checks: ['test'] });
  await deliver(github.runChecks(pull, [failing('test'), { name: 'slow', status: 'in_progress' }]));
  expect((await finishNext(agent)).prompt).toMatch(
    /1 of 2 checks failed.*1 have no verdict yet:\n.*\ntest \(id \d+, required\)/,
  );

  await deliver(
    github.push(pull),
    github.runChecks(pull, [{ name: 'test' }, { name: 'slow', conclusion: 'cancelled' }]),
  );
  expect((await finishNext(agent)).prompt).toMatch(
    /No check failed.*1 of 2 were cancelled[^]*slow \(id \d+\): cancelled/,
  );
});

test('being thrown out of the merge queue is told once, with the check that failed there, even with no webhook', async () => {
  const { agent, repo, pull, topicId, state } = await scene();
  github.setMergeable(pull, true);
  await deliver(github.enqueue(pull), github.dequeue(pull, 'MANUAL'), github.enqueue(pull));
  await lookNow(topicId);
  expect([await state(), await agent.takeTurn()]).toEqual(['waiting_for_checks', undefined]);

  const sha = 'c'.repeat(40);
  await deliver(github.runChecks({ repo, sha }, [failing('together')], { event: 'merge_group' }));
  const webhooks = github.dequeue(pull, 'CI_FAILURE', sha);
  await admin.reconcile();
  const turn = await finishNext(agent);
  expect(notificationsOf(turn)).toMatchObject([
    { update: { dequeued: { reason: 'failed_checks', checks: { headSha: sha } } } },
  ]);
  expect(turn.prompt).toMatch(/thrown it out[^]*together \(id \d+\): failure/);
  await deliver(webhooks);
  await lookNow(topicId);
  expect(await agent.takeTurn()).toBeUndefined();
});

test('an agent sees the unresolved threads, and resolves only one that it has answered', async () => {
  const { agent, repo, pull, topicId } = await scene();
  const on = { repo, number: pull.number };
  await deliver(github.review(pull, { comments: [inline('Rename it.'), inline('Why?', 9)] }));
  await nextTurn(agent);
  const threads = async () => (await agent.useTool('read_artifact', on)).unresolvedThreads;
  const [first, second] = await threads();
  const resolve = () => agent.useTool('resolve_thread', { ...on, thread: first.id }, topicId);
  await expect(resolve()).rejects.toThrow('Answer there first');
  await (await doorsill.addAgent()).useTool('create_comment', { ...on, replyTo: first.id, body: 'Agreed.' });
  await expect(resolve()).rejects.toThrow('Answer there first');

  await agent.useTool('create_comment', { ...on, replyTo: first.id, body: 'Renamed.' }, topicId);
  expect(await threads()).toMatchObject([{ path: 'src/a.ts', line: 7, answered: true }, { answered: false }]);
  await expect(resolve()).rejects.toThrow('Contents: write');
  github.setAppPermissions({ contents: 'write' });
  await resolve();
  await resolve();
  expect(await threads()).toEqual([second]);
});

test('a week after its end a subscription is swept no more, and a webhook still wakes it', async () => {
  const pull = newPull();
  const { agent } = await watch(pull);
  await deliver(github.closeArtifact(pull));
  await finishNext(agent);
  async function isSwept(days: number): Promise<boolean> {
    await db.query(
      `UPDATE forge_artifact_cursors SET closed_at = closed_at - make_interval(days => $2) WHERE repo = $1`,
      [pull.repo, days],
    );
    const { id } = await admin.reconcile();
    const query = 'SELECT last_sweep_id = $2 AS swept FROM forge_artifact_cursors WHERE repo = $1';
    return (await db.query(query, [pull.repo, id])).rows[0].swept;
  }
  expect([await isSwept(6), await isSwept(2)]).toEqual([true, false]);
  await deliver(github.comment(pull, 'Still here?'));
  expect([gists(await finishNext(agent)), await isSwept(0)]).toEqual([['comment Still here?'], false]);
  await deliver(github.reopen(pull));
  expect(await isSwept(0)).toBe(true);
});
