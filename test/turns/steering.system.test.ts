import { expect, test } from 'vitest';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { requestFor } from '../support/forge-subjects.js';
import { holding, topicLock } from '../support/held-locks.js';
import { linearWatch } from '../support/linear-watch.js';
import { nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { waitScenes } from '../support/wait-scenes.js';

const doorsill = await quietDeployment();
const { admin, db, github } = doorsill;
await doorsill.addAgent('supervisor');
const { person, working } = await waitScenes(doorsill);
const { delegate, followUp, setFailedAttempts } = turnScenes(doorsill);
const { shows, command } = linearWatch(doorsill);
const forge = forgeScenes(doorsill);

test("a person's message joins the turn and is acknowledged with it, while a notification waits", async () => {
  const [{ agent, topicId, turn }, pull] = [await working(), forge.newPull()];
  await agent.subscribe({ ...requestFor(pull), topicId });
  const steer = agent.takeItems(turn.id, { waitSeconds: 300 });
  await forge.deliver(github.comment(pull, 'Later.'));
  await person.postMessage(topicId, 'Use tabs.');
  expect([texts(await steer), (await steer).prompt]).toEqual([
    ['Use tabs.'],
    expect.stringMatching(/^A person has written.*Use tabs/s),
  ]);
  expect(await agent.takeItems(turn.id)).toEqual({ items: [], prompt: '', files: [] });
  expect(await admin.getTopic(topicId)).toMatchObject({ steerable: true, queuedMessageIds: [] });
  await agent.completeTurn(turn.id);
  expect(texts(await nextTurn(agent))).toEqual(['comment']);
});

test.each([
  ['fails', (agent, id) => agent.failTurn(id, 'Broken.'), ['Fix it.', 'Use tabs.']],
  ['completes without having heard it', (agent, id) => agent.completeTurn(id, 'Done.', undefined, []), ['Use tabs.']],
])('it comes again if the turn %s', async (_how, end, again) => {
  const { agent, topicId, turn } = await working();
  await person.postMessage(topicId, 'Use tabs.');
  await agent.takeItems(turn.id);
  await end(agent, turn.id);
  expect(texts(await nextTurn(agent))).toEqual(again);
});

test('a lost answer is given again until it is known', async () => {
  const { agent, topicId, turn } = await working();
  await person.postMessage(topicId, 'Use tabs.');
  const lost = await agent.takeItems(turn.id, { known: [] });
  expect(await agent.takeItems(turn.id, { known: [] })).toEqual(lost);
  expect(texts(await agent.takeItems(turn.id, { known: [lost.items[0].id] }))).toEqual([]);
});

test.each(['steer', 'end'])(
  'a steer that races the end of its turn is heard once, when the %s is first',
  async (first) => {
    const { agent, topicId, turn } = await working();
    await person.postMessage(topicId, 'Use tabs.');
    const racers = [
      () => agent.takeItems(turn.id).then(texts, () => []),
      () => agent.completeTurn(turn.id).then(() => []),
    ];
    const calls = await holding(db, topicLock(topicId), async (blocked) => {
      const [ahead, behind] = first === 'steer' ? racers : racers.toReversed();
      const call = ahead();
      await blocked(1);
      const both = [call, behind()];
      await blocked(2);
      return both;
    });
    const steered = (await Promise.all(calls)).flat();
    const next = await agent.takeTurn();
    expect([steered, next ? texts(next) : []]).toEqual(first === 'steer' ? [['Use tabs.'], []] : [[], ['Use tabs.']]);
  },
);

test.each([
  ['whose item goes alone', (agent) => setFailedAttempts(agent, 4)],
  ['of a paused agent', (agent) => admin.pauseAgent(agent.handle)],
])('nothing joins or interrupts a turn %s', async (_which, prepare) => {
  const { agent, topicId, turn } = await working();
  await prepare(agent);
  await person.postMessage(topicId, 'Use tabs.');
  expect(texts(await agent.takeItems(turn.id))).toEqual([]);
  await expect(person.interruptTopic(topicId)).rejects.toMatchObject({ status: 409 });
  expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });
});

test('for an agent that takes no steer, the person sees it queued, and an interrupt drops nothing', async () => {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Fix it.', agent);
  const turn = await nextTurn(agent);
  expect(await person.interruptTopic(turn.topic.id)).toBe(false);
  await shows(sessionId, 'action: Working');
  await followUp(sessionId, 'Use tabs.');
  await expect
    .poll(() => doorsill.linear.session(sessionId).activities.at(-1).content.body)
    .toContain('queued for its next turn');
  expect(await admin.getTopic(turn.topic.id)).toMatchObject({
    steerable: false,
    queuedMessageIds: [expect.any(String)],
  });

  expect((await command('topic', 'interrupt', turn.topic.id)).output).toMatch(/^Interrupted/);
  expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: true });
  const next = await nextTurn(agent);
  expect([texts(next), next.attempt]).toEqual([['Fix it.', 'Use tabs.'], 1]);
});

test("another agent cannot take a turn's messages", async () => {
  const [{ turn }, other] = [await working(), await doorsill.addAgent()];
  await expect(other.takeItems(turn.id)).rejects.toMatchObject({ status: 404 });
});

test('a loop of messages cannot stay in one turn', async () => {
  const { agent, topicId, turn } = await working();
  const joined = [];
  for (let count = 0; count < 12; count++) {
    await person.postMessage(topicId, 'Again.');
    joined.push(...texts(await agent.takeItems(turn.id)));
  }
  expect(joined).toHaveLength(10);
});
