import { expect, test } from 'vitest';
import { forgeScenes } from '../support/forge-scenes.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment({ ...longLease, DOORSILL_AUTOMATIC_TURN_CAP: '2' });
const { answersIn, delegate, followUp, inboxOf } = turnScenes(doorsill);
await doorsill.addAgent('supervisor');
const note = expect.stringContaining('left running in the background');

async function completedTurn() {
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Run the tests.', agent);
  const turn = await nextTurn(agent);
  await agent.completeTurn(turn.id, 'They are running.');
  return { agent, sessionId, turn };
}

test('work that goes on after a turn is one more turn, however often it is asked for, and Linear hears its reply', async () => {
  const { agent, sessionId, turn } = await completedTurn();
  const [next, repeated] = await Promise.all([agent.continueTurn(turn.id), agent.continueTurn(turn.id)]);
  expect(texts(next!)).toEqual([note]);
  expect(repeated).toEqual(next);

  await agent.completeTurn(next!.id, 'Two failed.');
  expect((await answersIn(sessionId, turn, next!)).map(({ body }) => body)).toEqual([
    'They are running.',
    'Two failed.',
  ]);
  expect(await agent.continueTurn(turn.id)).toBeUndefined();
  expect(await agent.takeTurn()).toBeUndefined();
});

test('Linear hears that reply too if a turn of mere news came between', async () => {
  const { agent, sessionId, turn } = await completedTurn();
  const { newPull, deliver, finishNext } = forgeScenes(doorsill);
  const pull = newPull();
  await agent.useTool('subscribe', { repo: pull.repo, number: pull.number, topicId: turn.topic.id });
  await deliver(doorsill.github.comment(pull, 'Nice.'));
  const next = await agent.continueTurn((await finishNext(agent)).id);
  await agent.completeTurn(next!.id, 'Two failed.');
  expect((await answersIn(sessionId, turn, next!)).at(-1)).toEqual({ type: 'response', body: 'Two failed.' });
});

test('such a turn leaves a waiting message for the next, and comes again as a prompt if it fails', async () => {
  const { agent, sessionId, turn } = await completedTurn();
  await followUp(sessionId, 'Any news?');
  const next = await agent.continueTurn(turn.id);
  expect(texts(next!)).toEqual([note]);
  await agent.failTurn(next!.id, 'It died.');
  expect(texts(await nextTurn(agent))).toEqual(['Any news?', note]);
});

test('while the topic has another turn, the note waits in the inbox', async () => {
  const { agent, sessionId, turn } = await completedTurn();
  await followUp(sessionId, 'Any news?');
  const other = await nextTurn(agent);
  expect(await agent.continueTurn(turn.id)).toBeUndefined();
  await agent.completeTurn(other.id);
  expect(texts(await nextTurn(agent))).toEqual([note]);
});

test('an agent that keeps waking itself meets the cap on automatic turns', async () => {
  let { agent, turn } = await completedTurn();
  for (const _ of [1, 2]) {
    turn = (await agent.continueTurn(turn.id))!;
    await agent.completeTurn(turn.id);
  }
  expect(await agent.continueTurn(turn.id)).toBeUndefined();
  expect(await inboxOf(agent)).toMatchObject({ pending: 1 });
});

test("an open turn, a stopped topic and another agent's turn do not go on", async () => {
  const { agent, sessionId, turn } = await completedTurn();
  await expect((await doorsill.addAgent()).continueTurn(turn.id)).rejects.toMatchObject({ status: 404 });
  await followUp(sessionId, 'More.');
  await expect(agent.continueTurn((await nextTurn(agent)).id)).rejects.toMatchObject({ status: 409 });
  await doorsill.admin.stopTopic(turn.topic.id);
  await expect(agent.continueTurn(turn.id)).rejects.toThrow('stopped');
  expect(await inboxOf(agent)).toMatchObject({ pending: 0 });
});
