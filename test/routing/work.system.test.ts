import { afterEach, expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { linearWatch } from '../support/linear-watch.js';
import { eventually } from '../support/runner-scenes.js';
import { texts, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { linear, github, admin, db } = doorsill;
await doorsill.addAgent('supervisor');
const { deliver, followUp, issueOwnedBy, answersIn } = turnScenes(doorsill);
const { complete } = forgeScenes(doorsill);
const { command, shows } = linearWatch(doorsill);
const person = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'ada' })).token);
const [shop, api, docs] = ['shop', 'api', 'docs'].map((name) => github.createRepository({ name }).fullName);
const newManager = () => doorsill.addAgent(undefined, { role: 'manager' });
const take = (agent, runner = {}, waitSeconds = 0) =>
  agent.takeTurn(waitSeconds, undefined, { id: 'one', repos: [shop, api], ...runner });
const names = ({ work }) => work.repos.map(({ name }) => name);

afterEach(async () => {
  linear.heal();
  for (const { id } of await admin.listRoutes()) await admin.removeRoute(id);
});

test('rules give an issue its repositories and profile, whoever owns it, and route why says which', async () => {
  const agent = await newManager();
  linear.createLabel('Deep');
  await command('route', 'add', '--team', 'ENG', '--repo', shop, '--repo', api);
  await admin.setRoute({ kind: 'label', name: 'deep', profile: 'deep' });
  await expect(admin.setRoute({ kind: 'label', name: 'deep' })).rejects.toThrow('to: Give it, repos or profile.');
  const issue = await issueOwnedBy(agent);
  linear.updateIssue(issue, { labels: ['Deep'] });
  await deliver(linear.delegate(issue, { promptContext: `Use ${docs}.` }));
  expect((await take(agent)).work).toEqual({ repos: [{ name: shop }, { name: api }], profile: 'deep' });
  expect((await command('route', 'why', issue.identifier)).output).toContain(
    `The rule for the team "ENG" names ${shop}, ${api}. The rule for the label "Deep" names the profile deep.`,
  );
});

test('with several repositories a person is asked, in the suggested order, until an answer fits', async () => {
  const agent = await newManager();
  const issue = await issueOwnedBy(agent);
  linear.updateIssue(issue, { title: 'The docs are wrong' });
  const sessionId = await deliver(linear.delegate(issue, { promptContext: 'Fix it.' }));
  const runner = { repos: [shop.replace(/\/.*/, '/*')] };
  expect(await take(agent, runner)).toBeUndefined();
  expect(await shows(sessionId, /Which repository/)).toBe('awaitingInput');
  expect(
    linear
      .session(sessionId)
      .activities.at(-1)
      .signalMetadata.options.map(({ value }) => value),
  ).toEqual([docs, shop, api, 'none']);

  linear.fail({ kind: 'unavailable', operation: 'issueRepositorySuggestions' });
  await followUp(sessionId, `${shop}p`);
  expect(await take(agent, runner)).toBeUndefined();
  expect(await shows(sessionId, /None of the options was chosen/)).toBe('awaitingInput');

  await followUp(sessionId, 'docs');
  const turn = await take(agent, runner);
  expect([names(turn), turn.attempt, texts(turn)]).toEqual([[docs], 1, ['Fix it.', `${shop}p`, 'docs']]);
  expect((await admin.explainRoute(issue.identifier)).reposReason).toMatch(/a person was asked.*chose .*docs/);
  await agent.completeTurn(turn.id, 'Fixed.');
  expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Fixed.' }]);
});

test.each([
  ['an answer', (ask) => person.answerAsk(ask.id, ['No repository']), []],
  ['a message', (ask) => person.postMessage(ask.topicId, 'API'), [api]],
  ["a change to the topic's work", (ask) => person.setTopicWork(ask.topicId, { repos: [shop] }), [shop]],
])('in Doorsill, %s settles the question and wakes the runner', async (_what, answer, repos) => {
  const agent = await newManager();
  const { topicId } = await person.startTopic(agent.handle, 'Which', 'Go.');
  const taking = take(agent, {}, 300);
  await answer(await eventually(async () => (await person.listAsks()).find((ask) => ask.topicId === topicId)));
  expect(names(await taking)).toEqual(repos);
});

test('a person chooses at the start, and the agent adds more, within its limits and what its runner serves', async () => {
  const agent = await newManager();
  await admin.limitAgent(agent.handle, { repos: [shop, api, docs] });
  const start = (options) => person.startTopic(agent.handle, 'Both', 'Go.', undefined, options);
  await expect(start({ repos: ['other/x'] })).rejects.toMatchObject({ status: 403 });
  const { topicId } = await start({ repos: [shop], mustBeNew: true });
  await expect(start({ mustBeNew: true })).rejects.toMatchObject({ status: 409 });

  const first = await take(agent);
  const add = (repo) => agent.useTool('add_repository', { repo }, topicId);
  await expect(add('other/x')).rejects.toThrow('limited you');
  await expect(add(docs)).rejects.toThrow('Your runner serves');
  expect([await add(api.toUpperCase()), await add(api)]).toEqual(
    [true, false].map((isNew) => ({ repos: [shop, api], isNew })),
  );
  await complete(agent, first);
  const second = await take(agent);
  expect([names(second), texts(second)]).toEqual([
    [shop, api],
    [expect.stringContaining(`added the repository ${api}`)],
  ]);
});

test('a topic stays with its runner while that lives, and one that takes it back hears what it missed', async () => {
  const agent = await newManager();
  const [one, two] = ['one', 'two'].map((id) => ({ id, name: id, repos: [] }));
  const dies = ({ id }) =>
    db.query('UPDATE runners SET alive_until = now() WHERE agent_id = $1 AND id = $2', [agent.id, id]);
  const { topicId } = await person.startTopic(agent.handle, 'Stay', 'First.');
  const first = await take(agent, one);
  await agent.completeTurn(first.id, 'Reply one.');
  await person.postMessage(topicId, 'Second.');
  expect([await take(agent, two), await agent.takeTurn()]).toEqual([undefined, undefined]);
  await person.startTopic(agent.handle, 'Free', 'Go.');
  expect((await take(agent, two)).topic.name).toBe('Free');

  await dies(one);
  const second = await take(agent, two);
  expect([texts(second), (await person.getTopic(topicId)).runner]).toEqual([['Second.'], 'two']);
  await agent.completeTurn(second.id, 'Reply two.');
  await person.postMessage(topicId, 'Third.');

  // Both seem dead after an outage of the server, so the first to come back gives the other time.
  await dies(two);
  expect(await take(agent, one)).toBeUndefined();
  await db.query(`UPDATE runners SET patient_until = now() + interval '0.2 seconds'`);
  const third = await take(agent, one, 300);
  expect(third.previousTurnId).toBe(second.id);
  const { history } = await agent.recall(third.id, first.id);
  expect(history.match(/First|Second|Third|Reply \w+/g)).toEqual(['Second', 'Reply two']);
  expect((await agent.recall(third.id, second.id)).history).toBeNull();
});

test('a topic goes to a runner that has its repository', async () => {
  const agent = await newManager();
  const fit = { id: 'fit', repos: [docs] };
  for (const runner of [{ id: 'empty', repos: [] }, fit]) await take(agent, runner);
  await person.startTopic(agent.handle, 'Docs', 'Go.', undefined, { repos: [docs] });
  expect([await take(agent), names(await take(agent, fit))]).toEqual([undefined, [docs]]);
});

test("Linear's guidance outlasts the message that brought it", async () => {
  const agent = await newManager();
  const issue = await issueOwnedBy(agent);
  const finish = async () => complete(agent, await agent.takeTurn(300));
  await deliver(linear.delegate(issue, { guidance: 'An old rule.' }));
  await finish();
  const sessionId = await deliver(linear.delegate(issue, { guidance: 'Write tests first.' }));
  await finish();
  await followUp(sessionId, 'x'.repeat(240_000));
  await finish();
  await followUp(sessionId, 'y'.repeat(240_000));
  await finish();
  await followUp(sessionId, 'Go on.');
  expect(await agent.turnHistory((await agent.takeTurn(300)).id)).toMatch(
    /left out[^]*guidance for agents:\n<.*>\nWrite tests first\./,
  );
});

test('a second session on the issue is shown the open question too', async () => {
  const agent = await newManager();
  const issue = await issueOwnedBy(agent);
  const first = await deliver(linear.delegate(issue));
  await take(agent);
  await shows(first, /Which repository/);
  const second = await deliver(linear.mention('@acmebot Any news?', { issue }));
  await take(agent);
  for (const sessionId of [first, second]) expect(await shows(sessionId, /None of the options/)).toBe('awaitingInput');
});

test('if Linear cannot be read, the topic says that no rule was tried, and the next session tries them', async () => {
  const agent = await newManager();
  await admin.setRoute({ kind: 'team', name: 'ENG', repos: [api], profile: 'deep' });
  const issue = await issueOwnedBy(agent);
  linear.fail({ kind: 'unavailable', operation: 'issue', times: 1 });
  await deliver(linear.delegate(issue));
  const { topicId, profile } = await admin.explainRoute(issue.identifier);
  expect([profile, (await person.listMessages(topicId))[0].text]).toEqual([
    null,
    expect.stringContaining('no rule for repositories'),
  ]);
  await deliver(linear.mention('@acmebot Go on.', { issue }));
  expect(await person.getTopic(topicId)).toMatchObject({ repos: [api], profile: 'deep' });
});
