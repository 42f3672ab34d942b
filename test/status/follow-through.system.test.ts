import { afterEach, expect, test } from 'vitest';
import { forgeScenes, gists, quietDeployment } from '../support/forge-scenes.js';
import { failing } from '../support/forge-subjects.js';
import { linearWatch } from '../support/linear-watch.js';
import { seenIn, stopped } from '../support/session-scenes.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { linear, github, temporal } = doorsill;
const { deliver, newRepo, complete } = forgeScenes(doorsill);
const { shows } = linearWatch(doorsill);
const { delegate } = turnScenes(doorsill);
afterEach(() => linear.heal());

/** The agent has opened a pull request in its turn, and answered. */
async function withPullRequest() {
  const agent = await doorsill.addAgent();
  const { issue, sessionId } = await delegate('Fix it.', agent);
  const turn = await nextTurn(agent);
  const repo = newRepo();
  await agent.registerBranch(turn.topic.id, repo, 'fix');
  const { pullRequest: pull, webhooks } = github.openPullRequest(repo, { branch: 'fix' });
  await deliver(webhooks);
  expect(await shows(sessionId, 'action: Opened')).toBe('active');
  await agent.completeTurn(turn.id, 'Done.');
  await shows(sessionId, 'response: Done.');

  async function answer(to: string, reply: string) {
    const next = await nextTurn(agent);
    expect(await shows(to, 'action: Working')).toBe('active');
    await agent.completeTurn(next.id, reply);
    expect(await shows(to, `response: ${reply}`)).toBe('complete');
    return next;
  }
  return { agent, issue, sessionId, pull, answer };
}

test('a review, a failed check and the merge report to the latest session, and leave a finished issue alone', async () => {
  const { issue, sessionId: first, pull, answer } = await withPullRequest();
  expect(linear.session(first).externalUrls.map(({ label }) => label.split(':')[0])).toEqual([
    'Open in Doorsill',
    `Pull request ${pull.repo}#${pull.number}`,
  ]);
  const before = seenIn(linear, first);
  const latest = linear.mention('@acmebot Ready?', { issue });
  await deliver(latest);
  await answer(latest.sessionId, 'Yes.');
  linear.updateIssue(issue, { state: 'Done' });

  await deliver(github.review(pull, { verdict: 'changes_requested', body: 'No.' }));
  expect(gists(await answer(latest.sessionId, 'Changed.'))).toEqual(['review changes_requested No.']);
  await deliver(github.runChecks(pull, [failing('test')]));
  expect(gists(await answer(latest.sessionId, 'Mended.'))).toEqual(['checks failure test']);
  await deliver(github.merge(pull));
  expect(await shows(latest.sessionId, /^response: Merged pull request \[/)).toBe('complete');
  expect([seenIn(linear, first), linear.issue(issue).state]).toEqual([before, 'Done']);
});

test('other news of a pull request stays in Doorsill, and its closing is told', async () => {
  const { agent, sessionId, pull } = await withPullRequest();
  const { length } = seenIn(linear, sessionId).activities;
  await deliver(github.runChecks(pull, [{ name: 'test' }]));
  await complete(agent, await nextTurn(agent));
  await deliver(github.closeArtifact(pull));
  await shows(sessionId, /^response: Closed pull request \[/);
  expect(seenIn(linear, sessionId).activities).toHaveLength(length + 1);
});

test.each([
  ['Merged', github.merge],
  ['Closed', github.closeArtifact],
])('a pull request that is %s before its opening is handled is told to Linear and the agent', async (what, end) => {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Fix it.', agent);
  const [turn, repo] = [await nextTurn(agent), newRepo()];
  await agent.registerBranch(turn.topic.id, repo, 'fix');
  await agent.completeTurn(turn.id, 'Done.');
  await shows(sessionId, 'response: Done.');
  const { pullRequest, webhooks } = github.openPullRequest(repo, { branch: 'fix' });
  await deliver(end(pullRequest), webhooks);
  expect(await shows(sessionId, new RegExp(`^response: ${what} pull request \\[`))).toBe('complete');
  expect(gists(await nextTurn(agent))).toEqual([`state ${what.toLowerCase()}`]);
});

test.each(['already', 'not yet'])('so is one linked after its merge, by an agent %s subscribed', async (when) => {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Fix it.', agent);
  const turn = await nextTurn(agent);
  await agent.completeTurn(turn.id, 'Done.');
  await shows(sessionId, 'response: Done.');
  const { pullRequest: pull } = github.openPullRequest(newRepo());
  const named = { repo: pull.repo, number: pull.number, topicId: turn.topic.id };
  if (when === 'already') await agent.useTool('subscribe', named);
  const merged = github.merge(pull);
  if (when === 'already') await deliver(merged);
  for (const _repeat of [1, 2]) await agent.useTool('link_pull_request', named);
  await shows(sessionId, /^response: Merged pull request \[/);
  expect(gists(await nextTurn(agent))).toEqual(['state merged']);
  const queued = `SELECT FROM linear_session_updates WHERE session_id = $1 AND detail ->> 'action' = 'Merged'`;
  expect((await doorsill.db.query(queued, [sessionId])).rowCount).toBe(1);
});

test('a stop holds a review, which the turn of a later prompt then has', async () => {
  const { agent, sessionId, pull, answer } = await withPullRequest();
  await deliver(linear.prompt(sessionId, 'Stop', { signal: 'stop' }));
  await deliver(github.review(pull, { verdict: 'changes_requested', body: 'No.' }));
  // Past the two seconds for which every review waits.
  await doorsill.db.query('UPDATE inbox_items SET held_until = NULL WHERE agent_id = $1', [agent.id]);
  expect([await agent.takeTurn(), await shows(sessionId, stopped)]).toEqual([undefined, 'complete']);
  await deliver(linear.prompt(sessionId, 'Go on.'));
  expect(gists(await answer(sessionId, 'Changed.'))).toEqual(['review changes_requested No.']);
});

test("a session's workflow catches up in order after a rate limit, while the agent works on", async () => {
  const agent = await doorsill.addAgent();
  linear.fail({ kind: 'rate-limit' });
  const { sessionId } = await delegate('Fix it.', agent);
  await agent.completeTurn((await nextTurn(agent)).id, 'First.');
  await deliver(linear.prompt(sessionId, 'More.'));
  await agent.completeTurn((await nextTurn(agent)).id, 'Second.');
  linear.heal();
  await shows(sessionId, 'response: Second.');
  await temporal.workflow.getHandle(`session/${sessionId}`).result();
  const { status, activities } = seenIn(linear, sessionId);
  expect([status, activities]).toEqual(['complete', ['response: First.', 'response: Second.']]);
});
