import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { LogEntry } from '../../src/client/index.js';
import type { Webhook } from '../../src/stand-ins/github/webhook.js';
import { logLimits } from '../../src/turns/log-entry.js';
import type { TestAgent } from '../support/deployment.js';
import { forgeScenes, gists } from '../support/forge-scenes.js';
import { peopleScenes, refusal } from '../support/people.js';
import { longLease, nextTurn, texts } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment({ ...longLease, DOORSILL_AUTOMATIC_TURN_CAP: '2' });
const { admin, github } = doorsill;
const { person, atWork, atRest } = await peopleScenes(doorsill);
const { newRepo, newPull, deliver, watch, finishNext } = forgeScenes(doorsill);
const supervisor = await doorsill.addAgent('supervisor');

describe('the cap on automatic turns', () => {
  const replyTo = async (agent: TestAgent, reply?: string) => agent.completeTurn((await nextTurn(agent)).id, reply);

  test('two agents that answer each other wait for a person, and nothing is dropped', async () => {
    const [{ agent, topicId, turn }, other] = await Promise.all([atWork(), doorsill.addAgent()]);
    await agent.completeTurn(turn.id, `@${other.handle} one`);
    await replyTo(other, 'two');
    await replyTo(agent, `@${other.handle} three`);
    expect(await other.takeTurn()).toBeUndefined();
    expect(await person.getTopic(topicId)).toMatchObject({ held: 'cap', inbox: { pending: 1, parked: 0 } });
    expect((await person.listNeeds()).filter(({ topic }) => topic?.id === topicId)).toMatchObject([{ kind: 'cap' }]);
    const notices = (await person.listMessages(topicId)).filter(({ author }) => author === 'doorsill');
    expect(notices).toMatchObject([{ text: expect.stringContaining('kept until a person writes') }]);

    await person.postMessage(topicId, 'Go on.');
    await replyTo(agent);
    expect(texts(await nextTurn(other))).toEqual([`@${other.handle} three`]);
  });

  test("a person's message that its agent never takes does not let other agents go on for ever", async () => {
    const [{ agent, topicId, turn }, one, two] = await Promise.all([
      atWork(),
      doorsill.addAgent(),
      doorsill.addAgent(),
    ]);
    await agent.completeTurn(turn.id, `@${one.handle} begin`);
    await person.postMessage(topicId, 'Are you there?');
    await replyTo(one, `@${two.handle} ping`);
    await replyTo(two, `@${one.handle} pong`);
    expect(await one.takeTurn()).toBeUndefined();
  });

  test("bots count, a stranger does not lift it, and a colleague's comment brings all that was kept", async () => {
    const pull = newPull({}, newRepo({ private: false }));
    const { agent } = await watch(pull);
    for (const name of ['lint', 'test']) {
      await deliver(github.runChecks(pull, [{ name, conclusion: 'failure' }]));
      await finishNext(agent);
    }
    await deliver(github.comment(pull, 'Let me in.', { by: 'mallory' }));
    expect(await agent.takeTurn()).toBeUndefined();
    await deliver(github.comment(pull, 'Try again.'));
    expect(gists(await nextTurn(agent))).toEqual(['comment', 'comment Try again.']);
  });

  test.each(['webhook', 'sweep'])("a stranger's close, reopening and draft count, by %s", async (way) => {
    const stranger = { by: 'mallory' };
    const pull = newPull({ fork: true, ...stranger }, newRepo({ private: false }));
    const { agent } = await watch(pull);
    const bring = (webhooks: Webhook[]) => (way === 'webhook' ? deliver(webhooks) : admin.reconcile());
    await bring(github.draft(pull, stranger));
    await finishNext(agent);
    await bring(github.closeArtifact(pull, stranger));
    await finishNext(agent);
    await bring(github.reopen(pull, stranger));
    expect(await agent.takeTurn()).toBeUndefined();
    await bring(github.merge(pull));
    expect(gists(await nextTurn(agent))).toEqual(['state open', 'state merged']);
  });

  test("a bot's edit and close count, and a colleague's reopening of a stranger's issue lifts it", async () => {
    const issue = github.openIssue(newRepo({ private: false }), { by: 'mallory' }).issue;
    const { agent, first } = await watch(issue);
    github.setPermission(issue.repo, 'stale[bot]', 'write');
    await deliver(github.label(issue, 'stale', { by: 'stale[bot]' }));
    await finishNext(agent);
    await deliver(github.closeArtifact(issue, { by: 'stale[bot]' }));
    await finishNext(agent);
    expect((await person.getTopic(first.topicId)).held).toBe('cap');
    await deliver(github.reopen(issue));
    expect(gists(await nextTurn(agent))).toEqual(['state open']);
  });

  test('pushes count, so an agent that answers each of its own with another comes to a halt', async () => {
    const pull = newPull();
    const { agent, first } = await watch(pull);
    for (let pushes = 0; pushes < 2; pushes++) {
      await deliver(github.push(pull));
      await finishNext(agent);
    }
    expect((await person.getTopic(first.topicId)).held).toBe('cap');
  });
});

describe('the turn log', () => {
  const thought = (key: string, text = key): LogEntry => ({ key, kind: 'reasoning', text });

  test('an entry replaces the one with its key and keeps its place, and none reaches the topic', async () => {
    const { agent, topicId, turn } = await atWork();
    await agent.appendToLog(turn.id, [{ key: 'ls', kind: 'tool_call', title: 'ls', status: 'pending' }, thought('hm')]);
    const seen = Math.max(...(await person.readLog(turn.id)).map(({ version }) => version));
    await agent.completeTurn(turn.id);
    await agent.appendToLog(turn.id, [{ key: 'ls', kind: 'tool_call', title: 'ls', status: 'completed' }]);

    expect(await person.readLog(turn.id)).toMatchObject([{ key: 'ls', status: 'completed' }, { key: 'hm' }]);
    expect(await person.readLog(turn.id, seen)).toMatchObject([{ key: 'ls' }]);
    expect(await person.listTurns(topicId)).toMatchObject([{ id: turn.id, state: 'completed' }]);
    expect(await person.listMessages(topicId)).toMatchObject([{ text: 'Begin.' }]);
  });

  test('only its agent writes it, only people read it, and an unknown turn has none', async () => {
    const { agent, turn } = await atWork();
    await expect(supervisor.appendToLog(turn.id, [thought('a')])).rejects.toMatchObject({ status: 404 });
    await expect(agent.readLog(turn.id)).rejects.toMatchObject({ status: 403 });
    expect(await person.readLog(turn.id)).toEqual([]);
    await expect(person.readLog(randomUUID())).rejects.toMatchObject({ status: 404 });
  });

  test('long text is cut, NUL is replaced, and a full log takes only replacements', async () => {
    const { agent, turn } = await atWork();
    await agent.appendToLog(turn.id, [thought('long', `\0${'x'.repeat(2 * logLimits.characters)}`)]);
    expect(await person.readLog(turn.id)).toMatchObject([{ text: `\uFFFD${'x'.repeat(logLimits.characters - 2)}…` }]);

    const fill = `INSERT INTO turn_log (turn_id, key, entry) SELECT $1, key, '{}' FROM generate_series(2, $2) key`;
    await doorsill.db.query(fill, [turn.id, logLimits.entriesPerTurn]);
    await expect(agent.appendToLog(turn.id, [thought('more')])).rejects.toMatchObject(refusal(400, /at most 5000/));
    await agent.appendToLog(turn.id, [thought('long')]);
  });

  test('calls that come together all land until it is full, which it says, and it is read in pages', async () => {
    const { agent, turn } = await atWork();
    const large = (call) => Array.from({ length: 10 }, (_, index) => thought(`${call}-${index}`, 'x'.repeat(60_000)));
    await Promise.all(Array.from({ length: 30 }, (_, call) => agent.appendToLog(turn.id, large(call))));

    const entries = await person.readLog(turn.id);
    expect(new Set(entries.map(({ key }) => key)).size).toBe(Math.floor(logLimits.bytes / 60_050) + 1);
    expect(entries.at(-1)).toMatchObject({ key: 'full', text: expect.stringContaining('The log is full') });
    const page = await fetch(`${doorsill.url}/api/v1/turns/${turn.id}/log?bytes=100000`, {
      headers: { Authorization: `Bearer ${person.token}` },
    });
    expect(await page.json()).toEqual({ entries: entries.slice(0, 2), nextPage: expect.any(String) });
    // What takes no more room is still taken.
    await agent.appendToLog(turn.id, [thought(entries[0].key, 'Shorter.')]);
    expect(await person.readLog(turn.id, entries.at(-1).version)).toMatchObject([{ text: 'Shorter.' }]);
  });
});

test("a removed agent's parent is told what was said before the work that it inherits, and of no idle topic", async () => {
  const { agent, topicId } = await atRest();
  await atRest(agent);
  await person.postMessage(topicId, 'And the rest?');
  await admin.removeAgent(agent.handle);
  expect(texts(await finishNext(supervisor))).toEqual([
    expect.stringMatching(new RegExp(`^@${agent.handle} was removed.*Begin\\..*Begun\\.`, 's')),
    'And the rest?',
  ]);
  expect(await supervisor.takeTurn()).toBeUndefined();
});

test("a parent that inherits a call into a third agent's topic can read and answer there", async () => {
  const [{ agent, topicId, turn }, guest] = [await atWork(), await doorsill.addAgent()];
  await agent.completeTurn(turn.id, `@${guest.handle} look`);
  await admin.removeAgent(guest.handle);
  await supervisor.completeTurn((await nextTurn(supervisor)).id, 'Seen.');
  expect((await supervisor.listMessages(topicId)).at(-1)).toMatchObject({ author: 'supervisor', text: 'Seen.' });
});
