import { describe, expect, test } from 'vitest';
import { DoorsillClient, type Turn } from '../../src/client/index.js';
import { wakeTurn } from '../../src/turns/start-turn.js';
import type { TestAgent } from '../support/deployment.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { db, temporal } = doorsill;
const { answersIn, delegate, failedAttemptsOf, followUp, inboxOf, outcomeOf, setFailedAttempts, timersOf } =
  turnScenes(doorsill);
const shortLeases = await doorsill.run(['serve'], { DOORSILL_LEASE_SECONDS: '1' }).logged('Doorsill is ready');
await doorsill.addAgent('supervisor');

async function agentWithWork(prompt = 'Work.') {
  const agent = await doorsill.addAgent();
  return { agent, ...(await delegate(prompt, agent)) };
}

const takeAndVanish = ({ token }: TestAgent) => nextTurn(new DoorsillClient(String(shortLeases.url), token));

const endLeaseIn = (turn: Turn, interval: string) =>
  db.query('UPDATE turns SET lease_expires_at = now() + $2::interval WHERE id = $1', [turn.id, interval]);

describe('promise 3: an inbox item is offered until the agent finishes a turn with it, or is parked where people see it', () => {
  test('an expired lease returns its items after a second, and a late end is refused', async () => {
    const { agent, sessionId } = await agentWithWork();
    const lost = await takeAndVanish(agent);
    const again = await nextTurn(agent);
    expect(again).toMatchObject({ attempt: 2, items: lost.items, prompt: expect.stringContaining('attempt 2') });
    expect(await outcomeOf(lost)).toBe('expired');
    expect((await timersOf(lost)).filter((seconds) => seconds > 0)).toEqual([1]);

    expect(await agent.heartbeat(lost.id)).toEqual({ cancelled: true });
    await expect(agent.completeTurn(lost.id, 'Late.')).rejects.toMatchObject({ status: 409 });
    await expect(agent.failTurn(lost.id, 'Late.')).rejects.toMatchObject({ status: 409 });
    await agent.completeTurn(again.id, 'In time.');
    expect(await answersIn(sessionId, lost, again)).toEqual([{ type: 'response', body: 'In time.' }]);
  });

  test('a lease is lost when it runs out, even before its workflow notices', async () => {
    const { agent } = await agentWithWork();
    const turn = await nextTurn(agent);
    await endLeaseIn(turn, '-1 second');
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: true });
    await expect(agent.completeTurn(turn.id, 'Late.')).rejects.toMatchObject({ status: 409 });
  });

  test('a heartbeat renews the whole lease, and the workflow then waits for its new end', async () => {
    const { agent } = await agentWithWork();
    const turn = await nextTurn(agent);
    await endLeaseIn(turn, '10 minutes');
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });

    await wakeTurn(temporal, { turnId: turn.id, topicId: turn.topic.id });
    await expect.poll(() => timersOf(turn)).toHaveLength(1);
    expect((await timersOf(turn))[0]).toBeGreaterThan(600);
    await agent.completeTurn(turn.id);
    expect(await outcomeOf(turn)).toBe('completed');
  });

  test('a repeated failure answers 200 and counts once, and the turn can no longer complete', async () => {
    const { agent, sessionId } = await agentWithWork();
    const turn = await nextTurn(agent);
    await Promise.all([1, 2, 3].map(() => agent.failTurn(turn.id, 'Broken.')));
    await expect(agent.completeTurn(turn.id, 'Mended.')).rejects.toMatchObject({ status: 409 });

    const again = await nextTurn(agent);
    await agent.failTurn(turn.id, 'Broken.');
    expect(again.attempt).toBe(2);
    expect(await answersIn(sessionId, turn)).toEqual([]);
    expect(await inboxOf(agent)).toEqual({ pending: 0, leased: 1, parked: 0 });
  });

  test('a newer item does not overtake one that is backing off', async () => {
    const { agent, sessionId } = await agentWithWork('Older.');
    const failed = await nextTurn(agent);
    await followUp(sessionId, 'Newer.');
    await agent.failTurn(failed.id, 'Broken.');
    expect(texts(await nextTurn(agent))).toEqual(['Older.', 'Newer.']);
  });

  test('an item that always fails backs off, goes alone after two attempts, and is parked after five', async () => {
    const { agent, sessionId } = await agentWithWork('Poison.');
    await followUp(sessionId, 'Fine.');
    const failed: Turn[] = [];
    for (let attempt = 1; attempt <= 5; attempt++) {
      const turn = await nextTurn(agent);
      expect([turn.attempt, texts(turn)]).toEqual([attempt, attempt <= 2 ? ['Poison.', 'Fine.'] : ['Poison.']]);
      await agent.failTurn(turn.id, `Crash ${attempt}.`);
      failed.push(turn);
    }

    expect(await answersIn(sessionId, ...failed)).toEqual([
      { type: 'error', body: expect.stringMatching(/parked.*send the request again.*Crash 5\./) },
    ]);
    const timers = await Promise.all(failed.map(timersOf));
    expect(timers.map((seconds) => seconds.filter((timer) => timer !== 3600))).toEqual([[1], [2], [4], [8], []]);
    expect(await inboxOf(agent)).toEqual({ pending: 1, leased: 0, parked: 1 });

    const neighbour = await nextTurn(agent);
    expect(texts(neighbour)).toEqual(['Fine.']);
    await agent.completeTurn(neighbour.id);
    expect(await agent.takeTurn()).toBeUndefined();
  });

  test('a last attempt that expires is parked too, and the metrics and the Temporal UI show it', async () => {
    const { agent, sessionId } = await agentWithWork();
    await setFailedAttempts(agent, 4);
    const last = await takeAndVanish(agent);
    expect(await answersIn(sessionId, last)).toEqual([{ type: 'error', body: expect.stringMatching(/lease expired/) }]);
    expect(await doorsill.metric('doorsill_inbox_items', { agent: agent.handle, state: 'parked' })).toBe(1);
    const query = `DoorsillAgent = '${agent.handle}' AND DoorsillStage = 'parked'`;
    await expect.poll(async () => (await temporal.workflow.count(query)).count).toBe(1);
  });

  test('a release after the lease ran out costs no attempt, up to five times, and the retry is marked as one', async () => {
    const { agent } = await agentWithWork();
    const seen = [];
    for (let count = 0; count < 6; count++) {
      const turn = await nextTurn(agent);
      await endLeaseIn(turn, '-1 second');
      await agent.releaseTurn(turn.id);
      seen.push(`attempt ${turn.attempt}, ${await failedAttemptsOf(agent)} failed`);
    }
    expect(seen).toEqual([...[1, 2, 3, 4, 5].map((attempt) => `attempt ${attempt}, 0 failed`), 'attempt 6, 1 failed']);
  });

  test("a late release takes back its own turn's attempt once, though the items are in another turn", async () => {
    const { agent } = await agentWithWork();
    await setFailedAttempts(agent, 1);
    const lost = await takeAndVanish(agent);
    await nextTurn(agent);
    expect(await failedAttemptsOf(agent)).toBe(2);
    await Promise.all([1, 2, 3].map(() => agent.releaseTurn(lost.id)));
    expect(await failedAttemptsOf(agent)).toBe(1);
  });

  test('a late release does not unpark a prompt that a person has stopped since', async () => {
    const { agent, sessionId } = await agentWithWork();
    await setFailedAttempts(agent, 4);
    const lost = await takeAndVanish(agent);
    await answersIn(sessionId, lost);
    await doorsill.admin.stopTopic(lost.topic.id);
    await agent.releaseTurn(lost.id);
    expect(await inboxOf(agent)).toEqual({ pending: 0, leased: 0, parked: 1 });
  });

  test('a late release of a last attempt unparks the item, which a release of a failed turn does not', async () => {
    const { agent, sessionId } = await agentWithWork();
    await setFailedAttempts(agent, 4);
    const lost = await takeAndVanish(agent);
    await answersIn(sessionId, lost);
    await agent.releaseTurn(lost.id);

    const last = await nextTurn(agent);
    expect(last).toMatchObject({ attempt: 6, items: lost.items });
    await agent.failTurn(last.id, 'Broken.');
    await answersIn(sessionId, last);
    await agent.releaseTurn(lost.id);
    await expect(agent.releaseTurn(last.id)).rejects.toMatchObject({ status: 409 });
    expect(await inboxOf(agent)).toEqual({ pending: 0, leased: 0, parked: 1 });
  });

  test('a turn whose workflow was terminated still answers Linear when it completes', async () => {
    const { agent, sessionId } = await agentWithWork();
    const turn = await nextTurn(agent);
    await temporal.workflow.getHandle(`turn/${turn.id}`).terminate();
    await agent.completeTurn(turn.id, 'Done.');
    expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Done.' }]);
  });
});
