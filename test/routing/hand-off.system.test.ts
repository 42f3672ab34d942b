import { expect, test } from 'vitest';
import { turnLimits } from '../../src/turns/turn.js';
import { holding, topicLock } from '../support/held-locks.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { admin, db, linear } = doorsill;
const { answersIn, delegate, deliver, followUp, inboxOf, outcomeOf, ownerOf } = turnScenes(doorsill);
const supervisor = await doorsill.addAgent('supervisor');

const original = 'The original prompt.';
const holdingOriginal = expect.stringContaining(original);

/** The supervisor has an open turn on an unowned issue, and there is a Manager to hand it to. */
async function inRouting() {
  const manager = await doorsill.addAgent();
  const delegation = await delegate(original);
  const routing = await nextTurn(supervisor);
  return { manager, routing, topicId: routing.topic.id, ...delegation };
}

test('a hand-off records the owner, and moves the topic with a note ahead of its pending items', async () => {
  const { manager, routing, topicId, issue, sessionId } = await inRouting();
  expect(routing.prompt).toContain(`@${manager.handle}`);
  await followUp(sessionId, 'Pending.');
  const topic = { id: topicId, name: issue.identifier, channelId: manager.homeChannelId };
  expect(await supervisor.handOff(topicId, manager.handle)).toEqual({ topic, manager: manager.handle });

  expect(await ownerOf(issue)).toBe(manager.handle);
  expect(await supervisor.takeTurn()).toBeUndefined();
  const turn = await nextTurn(manager);
  expect(turn).toMatchObject({
    topic,
    items: [{ message: { author: 'doorsill' } }, { message: { author: 'linear' } }],
  });
  expect(texts(turn)).toEqual([holdingOriginal, 'Pending.']);
  expect(texts(turn)[0]).not.toContain('Pending.');
});

test("the old turn's end sends nothing to Linear, and the new Manager's reply does", async () => {
  const { manager, routing, topicId, sessionId } = await inRouting();
  await supervisor.handOff(topicId, manager.handle);
  expect(await supervisor.heartbeat(routing.id)).toEqual({ cancelled: true });
  await supervisor.completeTurn(routing.id, 'Handed off.');
  await supervisor.failTurn(routing.id, 'Interrupted.');
  expect(await answersIn(sessionId, routing)).toEqual([]);

  const turn = await nextTurn(manager);
  expect(texts(turn)).toEqual([holdingOriginal]);
  await manager.completeTurn(turn.id, 'Fixed.');
  expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Fixed.' }]);
});

test('follow-ups and later sessions go to the new Manager, in the same topic', async () => {
  const { manager, topicId, issue, sessionId } = await inRouting();
  await supervisor.handOff(topicId, manager.handle);
  await followUp(sessionId, 'More.');
  await deliver(linear.delegate(issue, { promptContext: 'Again.' }));
  const turn = await nextTurn(manager);
  expect([turn.topic.id, ...texts(turn)]).toEqual([topicId, holdingOriginal, 'More.', 'Again.']);
  expect(await supervisor.takeTurn()).toBeUndefined();
});

test('naming a peer makes it the owner, and gives the topic to its Manager', async () => {
  const { manager, topicId, issue } = await inRouting();
  const senior = await doorsill.addAgent(undefined, { role: 'peer', parent: manager.handle });
  const peer = await doorsill.addAgent(undefined, { role: 'peer', parent: senior.handle });
  expect(await supervisor.handOff(topicId, peer.handle)).toMatchObject({ manager: manager.handle });
  expect(await ownerOf(issue)).toBe(peer.handle);
  expect(texts(await nextTurn(manager))).toEqual([expect.stringContaining(`for your peer @${peer.handle}`)]);
  expect(await peer.takeTurn()).toBeUndefined();
});

test('repeats make one note and cancel no later turn, and the old agent cannot send it elsewhere', async () => {
  const { manager, topicId, issue } = await inRouting();
  await Promise.all([1, 2, 3].map(() => supervisor.handOff(topicId, manager.handle)));
  const turn = await nextTurn(manager);
  await supervisor.handOff(topicId, manager.handle);
  await expect(supervisor.handOff(topicId, 'supervisor')).rejects.toMatchObject({ status: 404 });

  expect(await manager.heartbeat(turn.id)).toEqual({ cancelled: false });
  expect(await inboxOf(manager)).toEqual({ pending: 0, leased: 1, parked: 0 });
  expect(await ownerOf(issue)).toBe(manager.handle);
});

test.each(['hand-off', 'follow-up'])(
  'a follow-up that races a hand-off arrives once when the %s wins',
  async (winner) => {
    const { manager, topicId, sessionId } = await inRouting();
    const racers = [() => supervisor.handOff(topicId, manager.handle), () => followUp(sessionId, 'Racing.')];
    if (winner === 'follow-up') racers.reverse();
    const running: Promise<unknown>[] = [];
    await holding(db, topicLock(topicId), async (blocked) => {
      for (const racer of racers) await blocked(running.push(racer()));
    });
    await Promise.all(running);
    expect(texts(await nextTurn(manager))).toEqual([holdingOriginal, 'Racing.']);
    expect(await supervisor.takeTurn()).toBeUndefined();
  },
);

test('a chain of hand-offs carries each prompt once, and the last Manager answers every session', async () => {
  const { manager, routing, topicId, issue, sessionId } = await inRouting();
  const last = await doorsill.addAgent();
  await supervisor.handOff(topicId, manager.handle);
  const later = await deliver(linear.delegate(issue, { promptContext: 'A second session.' }));
  const middle = await nextTurn(manager);
  await manager.handOff(topicId, last.handle);

  const turn = await nextTurn(last);
  expect(turn.prompt.match(/The original prompt|A second session/g)).toEqual([
    'The original prompt',
    'A second session',
  ]);
  await last.completeTurn(turn.id, 'Mine.');
  for (const id of [sessionId, later]) {
    expect(await answersIn(id, routing, middle, turn)).toEqual([{ type: 'response', body: 'Mine.' }]);
  }
  expect(await ownerOf(issue)).toBe(last.handle);
});

test('a topic handed on before its note was read brings only the newest note', async () => {
  const { manager, routing, topicId, sessionId } = await inRouting();
  const peer = await doorsill.addAgent(undefined, { role: 'peer', parent: manager.handle });
  const last = await doorsill.addAgent();
  await supervisor.handOff(topicId, peer.handle);
  await admin.handOff(topicId, last.handle);

  const turn = await nextTurn(last);
  expect(turn.prompt).not.toContain(`your peer @${peer.handle}`);
  expect(texts(turn)).toEqual([holdingOriginal]);
  await last.completeTurn(turn.id, 'Mine.');
  expect(await answersIn(sessionId, routing, turn)).toEqual([{ type: 'response', body: 'Mine.' }]);
});

test('a topic can be handed back, and the supervisor then has it in its home channel', async () => {
  const { manager, topicId } = await inRouting();
  await supervisor.handOff(topicId, manager.handle);
  await nextTurn(manager);
  await manager.handOff(topicId, 'supervisor');
  const turn = await nextTurn(supervisor);
  expect([turn.topic.channelId, ...texts(turn)]).toEqual([supervisor.homeChannelId, holdingOriginal]);
});

test('an item that was failing starts afresh with the new Manager, and the old turn does not take it back', async () => {
  const { manager, routing, topicId } = await inRouting();
  await supervisor.failTurn(routing.id, 'Broken.');
  await admin.handOff(topicId, manager.handle);
  const turn = await nextTurn(manager);
  await outcomeOf(routing);
  expect(turn).toMatchObject({ attempt: 1, prompt: holdingOriginal });
  expect(await inboxOf(manager)).toMatchObject({ pending: 0, leased: turn.items.length });
  expect(await supervisor.takeTurn()).toBeUndefined();
});

test('the note for a long, finished conversation keeps its first prompt and its end', async () => {
  const { manager, routing, topicId, sessionId } = await inRouting();
  await supervisor.completeTurn(routing.id, 'x'.repeat(turnLimits.bytes));
  await followUp(sessionId, 'The latest question.');
  await supervisor.completeTurn((await nextTurn(supervisor)).id, 'The latest answer.');
  await supervisor.handOff(topicId, manager.handle);

  const turn = await nextTurn(manager);
  expect(texts(turn)).toEqual([expect.stringMatching(/left out[^]*original[^]*latest question[^]*latest answer/)]);
  expect(turn.prompt).not.toContain('xxxx');
  await manager.completeTurn(turn.id, 'Taken over.');
  expect((await answersIn(sessionId, turn)).at(-1)).toEqual({ type: 'response', body: 'Taken over.' });
});

test('a session with no issue can be handed off, and its follow-ups go along', async () => {
  const manager = await doorsill.addAgent();
  const sessionId = await deliver(linear.mention(original));
  await supervisor.handOff((await nextTurn(supervisor)).topic.id, manager.handle);
  await followUp(sessionId, 'More.');
  expect(texts(await nextTurn(manager))).toEqual([holdingOriginal, 'More.']);
});
