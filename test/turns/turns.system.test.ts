import { describe, expect, test } from 'vitest';
import { turnLimits } from '../../src/turns/turn.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { db, linear } = doorsill;
const { answersIn, delegate, deliver, followUp, inboxOf, outcomeOf } = turnScenes(doorsill);
await doorsill.addAgent('supervisor');

async function agentWithWork(prompt = 'Work.') {
  const agent = await doorsill.addAgent();
  return { agent, ...(await delegate(prompt, agent)) };
}

describe('taking a turn', () => {
  test('items come in the order they were written, whatever order they arrived in', async () => {
    const { agent, sessionId } = await agentWithWork('First.');
    const [second, third] = [linear.prompt(sessionId, 'Second.'), linear.prompt(sessionId, 'Third.')];
    await deliver(third);
    await deliver(second);
    const turn = await nextTurn(agent);
    expect(texts(turn)).toEqual(['First.', 'Second.', 'Third.']);
    expect(turn.prompt).toMatch(/First\.[^]*Second\.[^]*Third\./);
  });

  test('a turn stops at the cap on count, and the rest make the next', async () => {
    const { agent, sessionId } = await agentWithWork('0');
    const all = Array.from({ length: turnLimits.items + 1 }, (_, index) => String(index));
    for (const text of all.slice(1)) await followUp(sessionId, text);
    const full = await nextTurn(agent);
    await agent.completeTurn(full.id);
    expect([texts(full), texts(await nextTurn(agent))]).toEqual([all.slice(0, -1), all.slice(-1)]);
  });

  test('a turn stops at the cap on bytes, not characters, and a larger item comes alone and whole', async () => {
    const [half, large] = ['é'.repeat(turnLimits.bytes / 4), 'x'.repeat(turnLimits.bytes + 1)];
    const { agent, sessionId } = await agentWithWork(half);
    for (const text of [half, '!', large, '?']) await followUp(sessionId, text);
    for (const expected of [[half, half], ['!'], [large], ['?']]) {
      const turn = await nextTurn(agent);
      expect(texts(turn).map(({ length }) => length)).toEqual(expected.map(({ length }) => length));
      await agent.completeTurn(turn.id);
    }
  });

  test('what arrives during a turn waits for it to end, and then makes one turn', async () => {
    const { agent, sessionId } = await agentWithWork();
    const open = await nextTurn(agent);
    await followUp(sessionId, 'Also this.');
    await followUp(sessionId, 'And that.');
    expect(await agent.takeTurn()).toBeUndefined();
    await agent.completeTurn(open.id);
    expect(texts(await nextTurn(agent))).toEqual(['Also this.', 'And that.']);
  });

  test('an agent holds turns in several topics at once, the longest waiting first', async () => {
    const { agent } = await agentWithWork('Older.');
    await delegate('Newer.', agent);
    const turns = [await nextTurn(agent), await nextTurn(agent)];
    expect(turns.map(texts)).toEqual([['Older.'], ['Newer.']]);
    for (const { id } of turns) expect(await agent.heartbeat(id)).toEqual({ cancelled: false });
  });

  test('thirty polls at once take each topic once', async () => {
    const agent = await doorsill.addAgent();
    const prompts = ['a', 'b', 'c', 'd'];
    await Promise.all(prompts.map((prompt) => delegate(prompt, agent)));
    const turns = await Promise.all(Array.from({ length: 30 }, () => agent.takeTurn()));
    expect(turns.flatMap((turn) => (turn ? texts(turn) : [])).sort()).toEqual(prompts);
  });
});

describe('completing a turn', () => {
  test('repeats answer 200, and only the first reply is posted and sent', async () => {
    const { agent, sessionId } = await agentWithWork();
    const turn = await nextTurn(agent);
    await Promise.all([1, 2, 3].map(() => agent.completeTurn(turn.id, 'Done.')));
    await outcomeOf(turn);
    await agent.completeTurn(turn.id, 'Done again.');

    expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Done.' }]);
    const posted = await db.query('SELECT text FROM messages WHERE author_id = $1', [agent.id]);
    expect(posted.rows).toEqual([{ text: 'Done.' }]);
  });

  test('a completed turn can no longer fail, and its heartbeat says to stop', async () => {
    const { agent } = await agentWithWork();
    const turn = await nextTurn(agent);
    await agent.completeTurn(turn.id);
    await expect(agent.failTurn(turn.id, 'Oops.')).rejects.toMatchObject({ status: 409 });
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: true });
    expect(await outcomeOf(turn)).toBe('completed');
    expect(await inboxOf(agent)).toEqual({ pending: 0, leased: 0, parked: 0 });
  });

  test.each([undefined, '', ' \n\t'])('the blank reply %j posts nothing, but closes the session', async (reply) => {
    const { agent, sessionId } = await agentWithWork();
    const turn = await nextTurn(agent);
    await agent.completeTurn(turn.id, reply);
    expect(await answersIn(sessionId, turn)).toEqual([
      { type: 'response', body: expect.stringContaining('without a reply') },
    ]);
    expect((await db.query('SELECT FROM messages WHERE author_id = $1', [agent.id])).rowCount).toBe(0);
  });

  test('NUL and a lone surrogate in a reply are replaced, and nothing else is', async () => {
    const { agent, sessionId } = await agentWithWork();
    const turn = await nextTurn(agent);
    await agent.completeTurn(turn.id, 'a\0b\uD83D 🙂 \\u0000');
    expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'a\uFFFDb\uFFFD 🙂 \\u0000' }]);
  });

  test('the reply goes to each session whose prompt the turn held, and to no other', async () => {
    const { agent, issue, sessionId } = await agentWithWork();
    const held = await deliver(linear.mention('Me too.', { issue }));
    const turn = await nextTurn(agent);
    const late = await deliver(linear.mention('And me.', { issue }));
    await agent.completeTurn(turn.id, 'Done.');
    const answers = await Promise.all([sessionId, held, late].map((id) => answersIn(id, turn)));
    expect(answers.map(({ length }) => length)).toEqual([1, 1, 0]);
  });
});

describe('mentions', () => {
  test('a reply reaches the agent it mentions once, and never its author', async () => {
    const { agent } = await agentWithWork();
    const called = await doorsill.addAgent();
    const turn = await nextTurn(agent);
    const text = `@${called.handle} @${called.handle.toUpperCase()} @${agent.handle} @linear @nobody: look.`;
    await agent.completeTurn(turn.id, text);

    expect(await nextTurn(called)).toMatchObject({
      topic: turn.topic,
      items: [{ message: { author: agent.handle, text } }],
    });
    expect(await agent.takeTurn()).toBeUndefined();
  });

  test("the mentioned agent's answer goes to the topic's agent, and not to Linear", async () => {
    const { agent, sessionId } = await agentWithWork();
    const called = await doorsill.addAgent();
    const asking = await nextTurn(agent);
    await agent.completeTurn(asking.id, `Is it safe, @${called.handle}?`);
    const answering = await nextTurn(called);
    await expect(called.handOff(asking.topic.id, called.handle)).rejects.toMatchObject({ status: 404 });
    await called.completeTurn(answering.id, 'It is.');

    expect(texts(await nextTurn(agent))).toEqual(['It is.']);
    expect(await answersIn(sessionId, asking, answering)).toHaveLength(1);
  });

  test('promise 5: a mention in text from Linear reaches nobody, even after a hand-off has quoted it', async () => {
    const [named, manager] = [await doorsill.addAgent(), await doorsill.addAgent()];
    const { agent } = await agentWithWork(`Give this to @${named.handle}.`);
    await agent.handOff((await nextTurn(agent)).topic.id, manager.handle);
    expect(await named.takeTurn()).toBeUndefined();
  });
});
