import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { say } from '../../src/conversations/say.js';
import { publicUrl } from '../support/deployment.js';
import { sessionLane } from '../support/session-lane.js';
import { seenIn, sessionScenes } from '../support/session-scenes.js';

const lane = await sessionLane();
const { linear, db, deliver, pass } = lane;
const { delegated, working, newAgent, newUser } = sessionScenes(lane);
const minutes = 60_000;
const lastOf = (sessionId: string) => linear.session(sessionId).activities.at(-1)?.content;

test('a session gets a thought and a link, an action when its turn starts, and one response', async () => {
  const { agent, sessionId, seen } = await delegated();
  expect(seen()).toEqual({ status: 'active', activities: ['thought'] });

  const { topic } = await agent.answer();
  expect(seen()).toEqual({ status: 'complete', activities: ['thought', 'action: Working', 'response: Done.'] });
  expect(linear.session(sessionId).externalUrls).toEqual([
    { label: 'Open in Doorsill', url: `${publicUrl}/channels/${agent.homeChannelId}/topics/${topic.id}` },
  ]);
});

test('a turn with no reply still closes the session', async () => {
  const { agent, turn, seen } = await working();
  await agent.complete(turn);
  expect(seen().activities.at(-1)).toBe(`response: The agent ${agent.handle} finished without a reply.`);
});

test('a long reply ends at a line, with its code block closed and a link to the whole', async () => {
  const { agent, sessionId } = await delegated();
  const { topic } = await agent.answer(`\`\`\`\n${'a whole line\n'.repeat(30_000)}\`\`\``);
  const link = `[Read the whole reply in Doorsill](${publicUrl}/channels/${topic.channelId}/topics/${topic.id})`;
  const ending = `a whole line\n\`\`\`\n\n${link}`;
  expect(lastOf(sessionId)?.body?.slice(-ending.length)).toBe(ending);
});

describe("the issue's state", () => {
  test.each([
    ['Triage', 'In Progress'],
    ['Backlog', 'In Progress'],
    ['Todo', 'In Progress'],
    ['In Review', 'In Review'],
    ['Done', 'Done'],
    ['Canceled', 'Canceled'],
  ])("goes from %s to %s at a delegation's first turn", async (before, after) => {
    const { agent, issue } = await delegated();
    linear.updateIssue(issue, { state: before });
    await agent.take();
    expect(linear.issue(issue).state).toBe(after);
  });

  test('is left alone by a later turn, and by a mention', async () => {
    const { agent, issue, prompt } = await delegated();
    await agent.answer();
    linear.updateIssue(issue, { state: 'Todo' });
    await deliver(prompt('More.'), linear.mention('@acmebot And this?', { issue }));
    await agent.answer();
    expect(linear.issue(issue).state).toBe('Todo');
  });
});

describe('before Linear would call a session stale', () => {
  test('it is told after two minutes that nobody has picked it up, and again every twenty', async () => {
    const { sessionId, seen } = await delegated();
    await pass(2 * minutes);
    expect(lastOf(sessionId)?.body).toContain('has not picked this up yet');
    await pass(10 * minutes);
    expect(seen().activities).toHaveLength(2);
    await pass(10 * minutes);
    expect(seen()).toEqual({ status: 'active', activities: ['thought', 'thought', 'thought'] });
  });

  test('it is told that a long turn goes on, and nothing once that has ended', async () => {
    const { agent, turn, sessionId, seen } = await working();
    await pass(10 * minutes);
    expect(lastOf(sessionId)?.type).toBe('action');
    await pass(10 * minutes);
    expect(lastOf(sessionId)).toEqual({ type: 'thought', body: `The agent ${agent.handle} is still working.` });
    await agent.complete(turn, 'Done.');
    await pass(60 * minutes);
    expect(seen().activities).toEqual(['thought', 'action: Working', 'thought', 'response: Done.']);
  });
});

test('each attempt shows, and parking is an error with its cause and remedy', async () => {
  const { agent, sessionId, seen } = await delegated();
  await agent.park('No `disk`\nspace');
  expect(seen().status).toBe('error');
  const [attempt, error] = linear.session(sessionId).activities.slice(-2);
  expect(attempt?.content.parameter).toBe(`as ${agent.handle}, attempt 5`);
  expect(error?.content.body).toMatch(/send the request again.*`No disk space`$/);
});

test('a prompt that comes during a turn keeps the session active after that turn has answered', async () => {
  const { agent, turn, prompt, seen } = await working();
  await deliver(prompt('And this.'));
  await agent.complete(turn, 'First.');
  expect(seen().status).toBe('active');
  await agent.answer('Second.');
  expect(seen().status).toBe('complete');
  expect(seen().activities.filter((one) => one.startsWith('response'))).toEqual([
    'response: First.',
    'response: Second.',
  ]);
});

test('two sessions on one issue share the topic, and each answer goes to the session that asked', async () => {
  const { agent, issue, turn, prompt, seen } = await working();
  const second = linear.mention('@acmebot Why?', { issue });
  await deliver(second);
  await agent.complete(turn, 'Fixed.');
  expect(seenIn(linear, second.sessionId)).toEqual({ status: 'active', activities: ['thought'] });

  expect((await agent.answer('Because.')).topic.id).toBe(turn.topic.id);
  await deliver(prompt('Add a test.'));
  await agent.answer('Added.');
  const responses = ({ activities }: { activities: string[] }) =>
    activities.filter((one) => one.startsWith('response'));
  expect(responses(seen())).toEqual(['response: Fixed.', 'response: Added.']);
  expect(responses(seenIn(linear, second.sessionId))).toEqual(['response: Because.']);
});

describe('when a Manager consults a peer', () => {
  test("the answer that it then gives reaches the session that asked, and the peer's words do not", async () => {
    const { agent, seen } = await delegated();
    const peer = await newAgent('peer');
    await agent.answer(`Is it safe, @${peer.handle}?`);
    await peer.answer('It is.');
    await agent.answer('Safe, and done.');
    expect(seen().status).toBe('complete');
    expect(seen().activities.slice(2)).toEqual([
      `response: Is it safe, @${peer.handle}?`,
      'action: Working',
      'response: Safe, and done.',
    ]);
  });

  test('its answer goes to the session that asked, though another has been answered meanwhile', async () => {
    const { agent, issue, turn, seen } = await working();
    const peer = await newAgent('peer');
    const other = linear.mention('@acmebot What time is it?', { issue });
    await deliver(other);
    await agent.complete(turn, `Is it safe, @${peer.handle}?`);
    await agent.answer('Noon.');
    await peer.answer('It is.');
    await agent.answer(`Are you sure, @${peer.handle}?`);
    await peer.answer('Quite.');
    await agent.answer('Safe, and done.');
    expect(seen().activities.at(-1)).toBe('response: Safe, and done.');
    expect(seenIn(linear, other.sessionId).activities).toEqual(['thought', 'action: Working', 'response: Noon.']);
  });

  test('Linear hears nothing of a peer that a person called in', async () => {
    const { agent, prompt, seen } = await delegated();
    const peer = await newAgent('peer');
    const { topic } = await agent.answer();
    await say(db, await newUser(), { topicId: topic.id }, { text: `Look, @${peer.handle}.`, requestId: randomUUID() });
    await agent.answer();
    await deliver(prompt('More.'));
    await agent.answer('Added.');
    await peer.answer('I have looked.');
    await agent.answer('Thank you.');
    expect(seen().activities.at(-1)).toBe('response: Added.');
  });

  test('for someone who wrote in Doorsill, Linear hears none of it', async () => {
    const { agent, seen } = await delegated();
    const peer = await newAgent('peer');
    const { topic } = await agent.answer();
    await say(db, await newUser(), { topicId: topic.id }, { text: 'Between us?', requestId: randomUUID() });
    await agent.answer(`Is it safe, @${peer.handle}?`);
    await peer.answer('It is.');
    await agent.answer('Safe.');
    expect(seen().activities).toEqual(['thought', 'action: Working', 'response: Done.']);
  });

  test('and the cap on automatic turns holds its work, the session says so and is not left active', async () => {
    const { agent, seen } = await delegated(2);
    const peer = await newAgent('peer');
    await agent.answer(`Is it safe, @${peer.handle}?`);
    await peer.answer('It is.');
    await agent.fail(await agent.take());
    expect(await agent.poll()).toBeUndefined();
    expect(seen().activities).toContain('action: Holding');
    expect(seen().status).toBe('complete');
  });
});
