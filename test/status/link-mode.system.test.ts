import { expect, test } from 'vitest';
import { getAsk } from '../../src/conversations/asks.js';
import { transaction } from '../../src/platform/postgres/database.js';
import { announcePullRequest } from '../../src/subscriptions/pull-requests.js';
import { sessionLane } from '../support/session-lane.js';
import { said, seenIn, sessionScenes, stopped } from '../support/session-scenes.js';

const lane = await sessionLane({ LINEAR_STATUS: 'link' });
const { linear, db, deliver, pass } = lane;
const { delegated, working, ownedIssue } = sessionScenes(lane);
const closing = 'response: An agent has this. The conversation continues in Doorsill.';
const closedAtOnce = { status: 'complete', activities: ['thought', closing] };

test('a session gets a thought, a link and one closing response, and nothing of the work', async () => {
  const { agent, issue, sessionId, seen } = await delegated();
  const state = linear.issue(issue).state;
  expect(seen()).toEqual(closedAtOnce);

  await pass(60 * 60_000);
  const turn = await agent.take();
  await agent.plan(turn, [{ content: 'Look', status: 'pending' }]);
  const pull = { repo: 'acme/widgets', number: 1, url: 'https://github.com/acme/widgets/pull/1' };
  await transaction(db, (tx) => announcePullRequest(tx, turn.topic.id, pull));
  await agent.ask(turn, { text: 'Which?', options: [] });
  await agent.complete(turn, 'Done.');

  expect(seen()).toEqual(closedAtOnce);
  expect(linear.session(sessionId)).toMatchObject({ plan: null, externalUrls: [{ label: 'Open in Doorsill' }] });
  expect(linear.issue(issue).state).toBe(state);
});

test('a follow-up reaches the agent, and is closed in the same way', async () => {
  const { agent, prompt, seen } = await delegated();
  await deliver(prompt('More.'));
  expect(seen()).toEqual({ status: 'complete', activities: ['thought', closing, closing] });
  expect(said(await agent.take())).toEqual(['Fix it.', 'More.']);
});

test('a permission that Linear was never shown cannot be granted from there', async () => {
  const { agent, turn, prompt } = await working();
  const { id } = await agent.askPermission(turn);
  await deliver(prompt('allow'));
  expect((await getAsk(db, id)).ask.state).toBe('open');
});

test('parking is an error', async () => {
  const { agent, seen } = await delegated();
  await agent.park();
  expect(seen()).toEqual({
    status: 'error',
    activities: ['thought', closing, expect.stringMatching(/^error:.*parked/)],
  });
});

test.each(['stop', 'un-delegation'])('%s cancels the turn and gets one response', async (how) => {
  const { agent, issue, turn, stop, seen } = await working();
  await deliver(how === 'stop' ? stop() : linear.undelegate(issue));
  await agent.fail(turn);
  expect(await agent.poll()).toBeUndefined();
  expect(seen()).toEqual({ status: 'complete', activities: ['thought', closing, stopped] });
});

test('a delegation that was taken back before it came is not said to be with an agent', async () => {
  const { issue } = await ownedIssue();
  const created = linear.delegate(issue);
  await deliver(linear.undelegate(issue), created);
  expect(seenIn(linear, created.sessionId).activities).toEqual([
    'thought',
    expect.stringContaining('no agent gets it'),
  ]);
});
