import { expect, test } from 'vitest';
import { rollingRestart, unharmed } from '../chaos/rolling-restart.js';
import { githubSubjects } from '../support/forge-subjects.js';
import { ownDeployment } from '../support/use-deployment.js';
import { on } from '../support/write-scenes.js';
import { formerLinearFields, releaseCommand, releaseCommits } from './build.js';

test.each(releaseCommits)(
  'an upgrade from release %s, one process at a time under load, loses and repeats nothing',
  { timeout: 600_000 },
  async (release) => {
    const order = ['worker 1', 'worker 2', 'serve 1', 'serve 2'];
    expect(
      await rollingRestart(order, { command: await releaseCommand(release), linearFields: formerLinearFields }),
    ).toEqual(unharmed);
  },
);

test("a pull request that a5b2590 linked, before or after the migration, is its topic's own", async () => {
  const doorsill = await ownDeployment();
  const [release, { db, github }] = [await releaseCommand('a5b2590'), doorsill];
  doorsill.main = release;
  await (await doorsill.start()).logged('Sweep ended');
  const agent = await doorsill.addAgent();
  const link = () => agent.useTool('link_pull_request', on(githubSubjects(github).newPull()));
  const before = await link();
  doorsill.main = undefined;
  expect(await doorsill.run(['migrate']).exited).toBe(0);
  const after = await link();

  const next = await doorsill.addAgent();
  await agent.handOff(after.topicId, next.handle);

  const { rows } = await db.query('SELECT topic_id, agent_id FROM topic_pull_requests ORDER BY created_at');
  expect(rows).toEqual([
    { topic_id: before.topicId, agent_id: agent.id },
    { topic_id: after.topicId, agent_id: next.id },
  ]);
}, 600_000);
