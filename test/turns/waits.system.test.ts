import { describe, expect, test } from 'vitest';
import { tellOfWaits } from '../../src/turns/untold-waits.js';
import { forgeScenes } from '../support/forge-scenes.js';
import { holding } from '../support/held-locks.js';
import { linearStory } from '../support/linear-story.js';
import { linearWatch } from '../support/linear-watch.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';
import { inHours, waitScenes } from '../support/wait-scenes.js';

const doorsill = await sharedDeployment({
  ...longLease,
  DOORSILL_RETRY_SECONDS: '0,600,600,600',
  DOORSILL_TURNS_PER_HOUR: '6',
});
const { admin, db, github } = doorsill;
await doorsill.addAgent('supervisor');
const { person, start, working, skip, alertsAbout } = await waitScenes(doorsill);
const { delegate, followUp, outcomeOf } = turnScenes(doorsill);
const { seenInFull } = linearStory(doorsill);
const { command } = linearWatch(doorsill);
const forge = forgeScenes(doorsill);

const waitingIn = async (topicId) => (await admin.getTopic(topicId)).waiting;
const minutesToTry = async (topicId) =>
  Math.round((Date.parse((await waitingIn(topicId)).nextTryAt) - Date.now()) / 60_000);
const responsesIn = async (sessionId) =>
  (await seenInFull(sessionId)).activities.filter((one) => one.startsWith('response'));

/** An agent with three topics, whose first turn has been deferred for all of them. */
async function outOfQuota(until?: string) {
  const { agent, topicId, turn } = await working();
  const others = [await start(agent), await start(agent)];
  await agent.deferTurn(turn.id, { reason: 'Out of quota.', scope: 'agent', until });
  return { agent, topicId, others };
}

describe('on a busy machine, a wait ends at its time', () => {
  test("its timer goes before all prompts, since it may hold an agent's", async () => {
    const { agent } = await outOfQuota(inHours(1));
    const timer = await doorsill.temporal.workflow.getHandle(`waits/${agent.id}`).describe();
    expect(timer).toMatchObject({ taskQueue: 'doorsill-sessions', priority: { priorityKey: 1 } });
  });

  test('telling a backlog of it neither delays its trial nor outlasts it', async () => {
    const agent = await doorsill.addAgent();
    for (let count = 0; count < 41; count += 1) await start(agent);
    // Straight into the table, so that no workflow acts on it.
    const due = `INSERT INTO waits (kind, reason, agent_id, next_try_at) VALUES ('deferred', 'Later.', $1, now())`;
    await db.query(due, [agent.id]);
    const batches = [];
    await tellOfWaits(db, agent.id, async (topicIds) => {
      const { rowCount } = await db.query('DELETE FROM waits WHERE agent_id = $1 AND is_trial_due', [agent.id]);
      batches.push([topicIds.length, rowCount === 1 ? 'tried and over' : 'waiting']);
    });
    expect(batches).toEqual([
      [20, 'waiting'],
      [20, 'tried and over'],
    ]);
  });
});

describe('promise 6: a deferred turn', () => {
  test('says what it waits for, spends no attempt, and comes again at its time', async () => {
    const { agent, topicId, turn } = await working();
    const until = new Date(Date.now() + 1500).toISOString();
    await agent.deferTurn(turn.id, { reason: 'The build is running.', until });
    const again = await nextTurn(agent);
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(until));
    expect([again.items, again.attempt, await waitingIn(topicId)]).toEqual([turn.items, 1, null]);
    expect(again.prompt).toContain('was cut short');
    expect((await admin.listTurns(topicId))[1]).toMatchObject({
      state: 'cancelled',
      deferral: 'The build is running.',
    });

    // A late repeat is no error, and holds nothing.
    await agent.deferTurn(turn.id, { reason: 'The build is running.', until });
    expect(await admin.listWaits({ topicId })).toEqual([]);
  });

  test('holds its own topic, with what comes later, and no other', async () => {
    const { agent, topicId, turn } = await working();
    await agent.deferTurn(turn.id, { reason: 'Later.' });
    await person.postMessage(topicId, 'More.');
    const other = await start(agent);
    expect([(await nextTurn(agent)).topic.id, await agent.takeTurn()]).toEqual([other, undefined]);
    expect(await waitingIn(topicId)).toMatchObject({ kind: 'deferred', reason: 'Later.', until: null, scope: 'topic' });
    await skip(agent, 1);
    expect(texts(await nextTurn(agent))).toEqual(['Fix it.', 'More.']);
  });

  test('for the whole agent has one trial at a time, backing off, until one completes', async () => {
    const { agent, topicId, others } = await outOfQuota();
    for (const [minutes, tried] of [
      [1, topicId],
      [2, others[0]],
    ]) {
      expect([await agent.takeTurn(), await minutesToTry(others[0])]).toEqual([undefined, minutes]);
      await skip(agent, minutes);
      const trials = (await Promise.all([1, 2, 3].map(() => agent.takeTurn()))).filter(Boolean);
      expect(trials).toMatchObject([{ topic: { id: tried }, attempt: 1 }]);
      await agent.deferTurn(trials[0].id, { reason: 'Still out.', scope: 'agent' });
    }
    expect((await command('wait', 'list')).output).toMatch(
      new RegExp(`@${agent.handle} +.all. +deferred +next try .* Still out`),
    );
    expect(await command('wait', 'try-now', `@${agent.handle}`)).toMatchObject({ code: 0 });
    const trial = await nextTurn(agent);
    expect([await waitingIn(others[1]), (await waitingIn(topicId)).kind]).toEqual([null, 'deferred']);
    await agent.completeTurn(trial.id);
    expect([(await nextTurn(agent)).topic.id, (await nextTurn(agent)).topic.id]).toEqual([topicId, others[0]]);
  });

  test.each([
    [
      'a tool call',
      (agent, id) => agent.appendToLog(id, [{ key: 'a', kind: 'tool_call', title: 'ls', status: 'pending' }]),
    ],
    ['output tokens', (agent, id) => agent.reportUsage(id, { outputTokens: 1 })],
    [
      'ten minutes',
      (agent, id) =>
        db
          .query(`UPDATE turns SET started_at = now() - interval '11 minutes' WHERE id = $1`, [id])
          .then(() => agent.heartbeat(id)),
    ],
  ])('is over when its trial shows %s, and not mere words', async (_sign, show) => {
    const { agent, others } = await outOfQuota();
    await skip(agent, 1);
    const { id } = await nextTurn(agent);
    await agent.appendToLog(id, [{ key: 'w', kind: 'narration', text: 'Error 429' }]);
    await agent.heartbeat(id);
    expect(await agent.takeTurn()).toBeUndefined();
    await show(agent, id);
    expect((await nextTurn(agent)).topic.id).toBe(others[0]);
  });

  test('for one topic backs off even if each trial does a little work first', async () => {
    const { agent, topicId, turn } = await working();
    await agent.deferTurn(turn.id, { reason: 'CI is running.' });
    await skip(agent, 1);
    const { id } = await nextTurn(agent);
    await agent.reportUsage(id, { outputTokens: 5 });
    await agent.deferTurn(id, { reason: 'CI is running.' });
    expect(await minutesToTry(topicId)).toBe(2);
  });

  test('that one topic repeats while others succeed comes to hold only that topic', async () => {
    const { agent, topicId, others } = await outOfQuota();
    const deferNext = async () => agent.deferTurn((await nextTurn(agent)).id, { reason: 'Too large.', scope: 'agent' });
    await skip(agent, 1);
    await deferNext();
    await skip(agent, 2);
    expect((await forge.finishNext(agent)).topic.id).toBe(others[0]);
    await deferNext();
    expect([(await waitingIn(topicId)).scope, (await nextTurn(agent)).topic.id]).toEqual(['topic', others[1]]);
  });

  test('ends with its alert if no work is left to try', async () => {
    const { agent, topicId, turn } = await working();
    await agent.deferTurn(turn.id, { reason: 'Out of quota.', scope: 'agent', until: inHours(2) });
    await expect.poll(() => alertsAbout(agent.handle)).toHaveLength(1);
    await person.stopTopic(topicId);
    await skip(agent, 120);
    expect([await waitingIn(topicId), await alertsAbout(agent.handle)]).toEqual([null, []]);
  });

  test('holds nothing if it comes after its lease and a stop', async () => {
    const { agent, topicId, turn } = await working();
    await db.query(`UPDATE turns SET state = 'expired', ended_at = now() WHERE id = $1`, [turn.id]);
    await person.stopTopic(topicId);
    await agent.deferTurn(turn.id, { reason: 'Later.', until: inHours(9) });
    expect(await waitingIn(topicId)).toBeNull();
  });

  test('keeps the known end when two turns defer at once', async () => {
    const { agent, topicId, turn } = await working();
    const [other, until] = [await start(agent).then(() => nextTurn(agent)), inHours(5)];
    const calls = await holding(db, 'LOCK waits IN SHARE MODE', async (blocked) => {
      const first = agent.deferTurn(turn.id, { reason: 'Out.', scope: 'agent', until });
      await blocked(1);
      const second = agent.deferTurn(other.id, { reason: 'Out.', scope: 'agent' });
      await blocked(2);
      return [first, second];
    });
    await Promise.all(calls);
    expect(Date.parse((await waitingIn(topicId)).until)).toBe(Date.parse(until));
  });

  test('gives the trial to another topic if the first is stopped', async () => {
    const { agent, topicId, others } = await outOfQuota();
    await skip(agent, 1);
    await nextTurn(agent);
    await person.stopTopic(topicId);
    expect([(await nextTurn(agent)).topic.id, await agent.takeTurn()]).toEqual([others[0], undefined]);
  });

  test('is told to Linear once, in a session that is closed, and again only to someone who writes', async () => {
    const agent = await doorsill.addAgent();
    const { sessionId } = await delegate('Fix it.', agent);
    const defer = async () => {
      const turn = await nextTurn(agent);
      await agent.deferTurn(turn.id, { reason: 'Out of quota.', scope: 'agent' });
      await outcomeOf(turn);
    };
    await defer();
    const told = await seenInFull(sessionId);
    expect([told.status, told.activities.at(-1)]).toEqual([
      'complete',
      expect.stringMatching(/^response: .*Out of quota.*keeps trying/),
    ]);
    await skip(agent, 1);
    await defer();
    expect(await seenInFull(sessionId)).toEqual(told);

    const late = await delegate('Me too.', agent);
    await followUp(sessionId, 'Any news?');
    expect([await responsesIn(late.sessionId), await responsesIn(sessionId)].map(({ length }) => length)).toEqual([
      1, 2,
    ]);
    await skip(agent, 2);
    // The trial goes to the topic that has not had one.
    expect(texts(await forge.finishNext(agent))).toEqual(['Me too.']);
    const turn = await forge.finishNext(agent);
    expect([texts(turn), (await responsesIn(sessionId)).at(-1)]).toEqual([
      ['Fix it.', 'Any news?'],
      expect.stringContaining('finished'),
    ]);
  });

  test('raises an alert once it is known to last, or has lasted, over an hour', async () => {
    const [known, unknown] = [await outOfQuota(inHours(5)), await outOfQuota()];
    await expect
      .poll(() => alertsAbout(known.agent.handle))
      .toEqual([expect.stringMatching(/over an hour, until .*Out of quota/)]);
    await skip(unknown.agent, 59);
    expect(await alertsAbout(unknown.agent.handle)).toEqual([]);
    await skip(unknown.agent, 1);
    expect(await alertsAbout(unknown.agent.handle)).toHaveLength(1);
    await forge.finishNext(unknown.agent);
    expect(await alertsAbout(unknown.agent.handle)).toEqual([]);
  });

  test.each([
    [
      'a stop',
      (topicId, agent) =>
        person
          .stopTopic(topicId)
          .then(() => person.postMessage(topicId, 'Go.'))
          .then(() => agent),
    ],
    [
      'a hand-off',
      (topicId) => doorsill.addAgent().then((next) => admin.handOff(topicId, next.handle).then(() => next)),
    ],
  ])('waits no more after %s', async (_what, act) => {
    const { agent, topicId, turn } = await working();
    await agent.deferTurn(turn.id, { reason: 'Later.', until: inHours(9) });
    expect((await nextTurn(await act(topicId, agent))).topic.id).toBe(topicId);
  });

  test.each([
    [{ until: inHours(-1) }, /^until: It is in the past/],
    [{ until: inHours(24 * 46) }, /^until: It is more than 45 days ahead/],
    [{ until: 'tomorrow' }, /^until: Give a time in ISO 8601/],
    [{ reason: ' ' }, /^reason: /],
    [{ scope: 'all' }, /^scope: /],
  ])('with %j is refused, and stays open', async (given, why) => {
    const { agent, turn } = await working();
    await expect(agent.deferTurn(turn.id, { reason: 'Later.', ...given })).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(why),
    });
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });
  });
});

test('a long back-off is a wait, which a person can cut short', async () => {
  const { agent, topicId, turn } = await working();
  await agent.failTurn(turn.id, 'Broken.');
  const second = await nextTurn(agent);
  await agent.failTurn(second.id, 'Broken.');
  await outcomeOf(second);
  const wait = await waitingIn(topicId);
  expect([wait.kind, await minutesToTry(topicId), await agent.takeTurn()]).toEqual(['retry', 10, undefined]);
  await person.tryNow(wait.id);
  expect((await nextTurn(agent)).attempt).toBe(3);
});

test('a paused agent finishes its turn, and begins no other until it is resumed', async () => {
  const { agent, topicId, turn } = await working();
  const pausing = command('agent', 'pause', agent.handle, '--reason', 'Moving.', '--wait');
  await expect.poll(() => waitingIn(topicId)).toMatchObject({ kind: 'paused', reason: 'Moving.' });
  const other = await start(agent);
  await agent.completeTurn(turn.id);
  expect([(await pausing).code, await agent.takeTurn()]).toEqual([0, undefined]);
  await expect(person.tryNow((await waitingIn(other)).id)).rejects.toMatchObject({ status: 409 });
  await expect(person.resumeAgent(agent.handle)).rejects.toMatchObject({ status: 403 });

  const next = nextTurn(agent);
  await command('agent', 'resume', agent.handle);
  expect((await next).topic.id).toBe(other);
});

test("an agent that wakes itself through a person's login meets a limit that no message lifts", async () => {
  const pull = forge.newPull();
  const { agent, first } = await forge.watch(pull);
  await forge.deliver(github.comment(pull, 'Begin.'));
  let turns = 0;
  for (let turn; (turn = await agent.takeTurn()); turns++) {
    await forge.deliver(github.comment(pull, 'I did it.'));
    await agent.completeTurn(turn.id);
  }
  await person.postMessage(first.topicId, 'Go on.');
  const wait = await waitingIn(first.topicId);
  expect([turns, wait.kind, await agent.takeTurn()]).toEqual([6, 'turn_limit', undefined]);
  const needs = (await doorsill.admin.listNeeds()).filter(({ detail }) => detail.includes('6 turns in an hour'));
  expect(needs).toMatchObject([{ kind: 'turn_limit', agent: agent.handle }]);
  expect(await alertsAbout(pull.repo)).toEqual([expect.stringContaining('6 turns in an hour')]);
  await expect(person.tryNow(wait.id)).rejects.toMatchObject({ status: 403 });

  await db.query(`UPDATE turns SET started_at = started_at - interval '1 hour' WHERE topic_id = $1`, [first.topicId]);
  await skip(agent, 60);
  expect(texts(await nextTurn(agent))).toHaveLength(2);
});
