import { describe, expect, test } from 'vitest';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { linearWatch } from '../support/linear-watch.js';
import { nextTurn } from '../support/turn-scenes.js';
import { waitScenes } from '../support/wait-scenes.js';

const doorsill = await quietDeployment();
const { admin, db } = doorsill;
await doorsill.addAgent('supervisor');
const { person, start, working, skip, alertsAbout } = await waitScenes(doorsill);
const { command } = linearWatch(doorsill);
const { complete } = forgeScenes(doorsill);

const unknown = { costUsd: null, inputTokens: null, outputTokens: null, cachedTokens: null };

async function spend(agent, topicId, costUsd) {
  await person.postMessage(topicId, 'More.');
  const turn = await nextTurn(agent);
  await agent.reportUsage(turn.id, { costUsd });
  await agent.completeTurn(turn.id);
}

test('each turn counts once, failed or not, whatever is repeated or late', async () => {
  const { agent, topicId, turn } = await working();
  expect((await admin.getTopic(topicId)).usage).toEqual(unknown);
  const total = { costUsd: 0.2, inputTokens: 100, model: 'm' };
  await Promise.all([total, total, { costUsd: 0.1, inputTokens: 40 }].map((one) => agent.reportUsage(turn.id, one)));
  await agent.failTurn(turn.id, 'Broken.');
  const second = await complete(agent, await nextTurn(agent));
  await agent.reportUsage(second.id, { costUsd: 0.1, outputTokens: 7 });

  const usage = { costUsd: 0.3, inputTokens: 100, outputTokens: 7, cachedTokens: null };
  expect((await admin.getTopic(topicId)).usage).toEqual(usage);
  expect((await admin.listTurns(topicId))[1].usage).toEqual({ ...unknown, ...total });
  expect((await admin.listAgents()).find(({ id }) => id === agent.id)).toMatchObject({ usage, reportsCost: true });
  expect(await doorsill.metric('doorsill_usage_cost_usd_total', { agent: agent.handle })).toBeCloseTo(0.3);
  expect(await doorsill.metric('doorsill_usage_tokens_total', { agent: agent.handle, kind: 'input' })).toBe(100);
});

test('`doorsill usage` shows what is unknown as unknown, and keeps a name from being a formula', async () => {
  const agent = await doorsill.addAgent();
  const topicId = await start(agent, 'Go.', '=SUM(1,2)');
  await complete(agent, await nextTurn(agent));
  const usage = async (...flags) => (await command('usage', '--agent', agent.handle, ...flags)).output;
  expect(await usage()).toMatch(/ 1 +unknown +unknown +unknown +unknown$/);
  await spend(agent, topicId, 1.5);
  const [table, csv, json] = await Promise.all([
    usage('--by', 'day'),
    usage('--by', 'topic', '--csv'),
    usage('--until', '2020-01-01', '--json'),
  ]);
  expect(table).toMatch(/ 2 +at least \$1.50 /);
  expect(csv.split('\n')).toEqual([
    'topic,topicId,turns,turnsWithoutCost,costUsd,inputTokens,outputTokens,cachedTokens',
    `"'=SUM(1,2)",${topicId},2,1,1.5,,,`,
  ]);
  expect(json).toBe('[]');
});

test.each([{ costUsd: -1 }, { costUsd: '1' }, { inputTokens: 1.5 }, { outputTokens: -1 }, { costUsd: 1e30 }])(
  'a report of %j is refused',
  async (report) => {
    const { agent, turn } = await working();
    await expect(agent.reportUsage(turn.id, report)).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(`^${Object.keys(report)[0]}: `),
    });
  },
);

describe('promise 6: a budget', () => {
  test('for a topic warns at 80%, lets the running turn finish, and holds that topic until it is raised', async () => {
    const { agent, topicId, turn } = await working();
    await command('agent', 'budget', agent.handle, '--per-topic', '10');
    await agent.reportUsage(turn.id, { costUsd: 7.99 });
    expect(await alertsAbout(agent.handle)).toEqual([]);
    await agent.reportUsage(turn.id, { costUsd: 8 });
    expect(await alertsAbout(agent.handle)).toEqual([
      expect.stringMatching(/has used \$8.00 of its budget of \$10.00.$/),
    ]);
    await agent.reportUsage(turn.id, { costUsd: 11 });
    expect(await agent.heartbeat(turn.id)).toEqual({ cancelled: false });
    await agent.completeTurn(turn.id);

    await person.postMessage(topicId, 'More.');
    const other = await start(agent);
    expect([(await nextTurn(agent)).topic.id, await agent.takeTurn()]).toEqual([other, undefined]);
    await admin.setBudget(agent.handle, { perTopicUsd: 11 });
    expect((await admin.getTopic(topicId)).waiting).toMatchObject({ kind: 'budget', until: null });
    const next = nextTurn(agent);
    expect((await command('topic', 'budget', topicId, '20')).output).toBe('Its budget is $20.00. It has used $11.00.');
    expect([(await next).topic.id, (await next).attempt, await alertsAbout(agent.handle)]).toEqual([topicId, 1, []]);
  });

  test.each([
    ['a stop', (topicId, agent) => person.stopTopic(topicId).then(() => agent)],
    [
      'a hand-off',
      async (topicId) => {
        const next = await doorsill.addAgent();
        await admin.setBudget(next.handle, { perTopicUsd: 2 });
        return admin.handOff(topicId, next.handle).then(() => next);
      },
    ],
  ])('for a topic is not escaped by %s', async (_what, act) => {
    const { agent, topicId, turn } = await working();
    await admin.setBudget(agent.handle, { perTopicUsd: 1 });
    await agent.reportUsage(turn.id, { costUsd: 2 });
    const holder = await act(topicId, agent);
    await person.postMessage(topicId, 'Go on.');
    expect([await holder.takeTurn(), (await admin.getTopic(topicId)).waiting?.kind]).toEqual([undefined, 'budget']);
  });

  test.each([
    ['is raised', (agent) => admin.setBudget(agent.handle, { perMonthUsd: 6 })],
    ['is lifted', (agent) => admin.setBudget(agent.handle, { perMonthUsd: null })],
    ['ends', (agent) => skip(agent, 32 * 24 * 60)],
  ])("for a month holds all of the agent's work until it %s", async (_how, release) => {
    const { agent, topicId, turn } = await working();
    await agent.reportUsage(turn.id, { costUsd: 100 });
    await agent.completeTurn(turn.id);
    await db.query(`UPDATE turn_usage SET started_at = started_at - interval '32 days' WHERE turn_id = $1`, [turn.id]);
    await admin.setBudget(agent.handle, { perMonthUsd: 5 });
    await spend(agent, topicId, 4);
    expect(await alertsAbout(agent.handle)).toEqual([expect.stringMatching(/\$4.00 .* for this month.$/)]);
    await spend(agent, topicId, 1);

    const other = await start(agent);
    const { waiting } = await admin.getTopic(other);
    expect([await agent.takeTurn(), waiting.kind, new Date(waiting.until).toISOString()]).toEqual([
      undefined,
      'budget',
      expect.stringMatching(/-01T00:00:00/),
    ]);
    await release(agent);
    expect((await nextTurn(agent)).topic.id).toBe(other);
  });

  test('for a topic holds a guest that has none of its own', async () => {
    const [{ agent, topicId }, guest] = [await working(), await doorsill.addAgent()];
    await admin.setBudget(agent.handle, { perTopicUsd: 1 });
    await agent.postMessage(topicId, `@${guest.handle} Help.`);
    const turn = await nextTurn(guest);
    await guest.reportUsage(turn.id, { costUsd: 5 });
    await guest.completeTurn(turn.id);
    await agent.postMessage(topicId, `@${guest.handle} More.`);
    expect([await guest.takeTurn(), (await alertsAbout(agent.handle)).length]).toEqual([undefined, 1]);
  });

  test('says that it can hold nothing for an agent that reports no cost', async () => {
    const { agent, turn } = await working();
    await agent.reportUsage(turn.id, { inputTokens: 1e9 });
    const warning = `@${agent.handle} reports no cost, so its budget can hold nothing.`;
    expect(await admin.setBudget(agent.handle, { perMonthUsd: 5 })).toEqual({
      perTopicUsd: null,
      perMonthUsd: 5,
      warning,
    });
    for (const { output } of await Promise.all([command('agent', 'budget', agent.handle), command('doctor')]))
      expect(output).toContain(warning);
  });

  test('is refused if it is not above zero, or not from an admin', async () => {
    await expect(admin.setBudget('supervisor', { perTopicUsd: -1 })).rejects.toThrow(
      /^perTopicUsd: It must be more than zero/,
    );
    await expect(person.setBudget('supervisor', { perTopicUsd: 1 })).rejects.toMatchObject({ status: 403 });
  });
});
