import { expect, test } from 'vitest';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { linearWatch } from '../support/linear-watch.js';
import { nextTurn, texts } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { admin, db, temporal } = doorsill;
await doorsill.addAgent('supervisor');
const { command } = linearWatch(doorsill);
const { complete } = forgeScenes(doorsill);

/** It is due once a year, half a year from now, so that the clock starts no run during a test. */
const yearly = `0 3 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;
const thisSecond = () => Math.floor(Date.now() / 1000);
const listed = async (name) => (await admin.listJobs()).find((job) => job.name === name);
const topicsOf = ({ homeChannelId }) => admin.listTopics({ channelId: homeChannelId });

async function added(name: string, place?) {
  const agent = await doorsill.addAgent(undefined, place);
  const { id } = await admin.addJob({ name, agent: agent.handle, cron: yearly, text: 'Upgrade.' });
  const schedule = temporal.schedule.getHandle(`doorsill-job-${id}`);
  const outcomes = () => doorsill.programs[0].log.flatMap((line) => (line.jobId === id ? line.outcome : []));

  let firedIn = 0;

  /** Has the Schedule fire for a new time, and resolves with what came of it. */
  async function fire() {
    const before = outcomes().length;
    // Temporal names a run by its second, and takes another trigger in that second for a repeat.
    await expect.poll(thisSecond).toBeGreaterThan(firedIn);
    await db.query(`UPDATE jobs SET handled_through = now() - interval '1 minute' WHERE id = $1`, [id]);
    await schedule.trigger('ALLOW_ALL');
    await expect.poll(() => outcomes().length).toBe(before + 1);
    firedIn = thisSecond();
    return outcomes().at(-1);
  }
  return { agent, id, schedule, fire };
}

test('a job is added, listed, paused, run and removed from the command line', async () => {
  const agent = await doorsill.addAgent();
  const flags = ['--agent', agent.handle, '--cron', yearly, '--time-zone', 'Asia/Tokyo'];
  expect((await command('job', 'add', 'nightly', ...flags, 'Upgrade.')).output).toMatch(/first run: .* 18:00 UTC/);
  await command('job', 'pause', 'nightly');
  expect((await command('job', 'list')).output).toMatch(/nightly .*Asia\/Tokyo +paused +none +Upgrade/);
  await command('job', 'run', 'nightly');
  const turn = await nextTurn(agent);
  expect([turn.topic.name, ...texts(turn)]).toEqual([
    expect.stringMatching(/^nightly \d{4}-/),
    expect.stringContaining('\nUpgrade.\n'),
  ]);
  await expect(admin.runJob('nightly')).rejects.toMatchObject({ status: 409 });

  const { id } = await listed('nightly');
  await command('job', 'remove', 'nightly');
  expect(await listed('nightly')).toBeUndefined();
  await expect(temporal.schedule.getHandle(`doorsill-job-${id}`).describe()).rejects.toThrow(/not found|completed/i);
});

test('each run is a new topic, and none begins while the last is unfinished or the job is paused', async () => {
  const { agent, fire, schedule } = await added('steady');
  expect([await fire(), await fire()]).toEqual(['run', 'skip']);
  expect((await listed('steady')).skippedAt).not.toBeNull();
  expect(await admin.listAlerts()).toMatchObject([{ id: 'job-skipped-steady' }]);
  await complete(agent, await nextTurn(agent));
  await admin.pauseJob('steady');
  expect([await fire(), (await schedule.describe()).state.paused]).toEqual(['ignore', true]);
  await admin.resumeJob('steady');
  expect([await fire(), (await listed('steady')).skippedAt]).toEqual(['run', null]);
  expect([(await topicsOf(agent)).length, await admin.listAlerts()]).toEqual([2, []]);
});

test('a Schedule that Temporal has lost comes back at the next sweep, with one run for all that were missed', async () => {
  const { agent, id, schedule } = await added('lost');
  await schedule.delete();
  await db.query(`UPDATE jobs SET handled_through = now() - interval '3 years' WHERE id = $1`, [id]);
  await admin.reconcile();
  await complete(agent, await nextTurn(agent));
  await expect
    .poll(async () => (await schedule.describe()).info)
    .toSatisfy((info) => info.numActionsTaken + info.numActionsSkippedOverlap === 3);
  expect([(await topicsOf(agent)).length, (await listed('lost')).nextRunAt]).toEqual([1, expect.any(String)]);
});

test("a removed agent's jobs pass to its parent", async () => {
  const parent = await doorsill.addAgent();
  const { agent, fire } = await added('inherited', { role: 'peer', parent: parent.handle });
  await admin.removeAgent(agent.handle);
  await fire();
  expect((await nextTurn(parent)).topic.name).toMatch(/^inherited /);
});

test.each([
  [{ cron: 'every night' }, /^cron: Give minute, hour/],
  [{ cron: '61 3 * * *' }, /^cron: .*Minute/],
  [{ cron: '0 3 30 2 *' }, /^cron: No date matches/],
  [{ timeZone: 'Mars/Olympus' }, /^timeZone: This time zone is unknown/],
  [{ timeZone: 'PST' }, /^timeZone: .*PST/],
  [{ agent: 'nobody' }, /^agent: There is no agent/],
  [{ name: 'two words' }, /^name: /],
])('a job with %j is refused, and leaves nothing', async (given, why) => {
  const job = { name: 'bad', agent: 'supervisor', cron: yearly, text: 'Go.', ...given };
  await expect(admin.addJob(job)).rejects.toMatchObject({ status: 400, message: expect.stringMatching(why) });
  expect(await listed('bad')).toBeUndefined();
});
