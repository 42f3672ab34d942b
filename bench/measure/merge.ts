import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { githubSubjects } from '../../test/support/forge-subjects.js';
import type { Benchmark } from '../rig.js';

const pullRequests = 200;
/** Eight looks, each of a query for every 25. */
const bound = 64;

/** One merge into the base of 200 of the agents' own pull requests. Requests are counted by the stand-in. */
export const merge: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { github, db, temporal } = deployment;
  const agent = await deployment.addAgent();
  const { newRepo, newPull } = githubSubjects(github);
  const repo = newRepo();
  const pulls = Array.from({ length: pullRequests }, () => newPull({}, repo));
  const settle = (mergeable: (index: number) => boolean) =>
    pulls.forEach((pull, index) => github.setMergeable(pull, mergeable(index)));
  for (const pull of pulls) github.runChecks(pull, [{ name: 'test' }]);
  settle(() => true);
  await pLimit(4).map(pulls, ({ number }) => agent.useTool('link_pull_request', { repo, number }));

  const toLookAt = async () =>
    (await db.query('SELECT max(looks) AS looks FROM topic_pull_requests WHERE look_at IS NOT NULL')).rows[0].looks;
  async function requestsOf(meanwhile: () => Promise<unknown>): Promise<number> {
    while ((await toLookAt()) !== null) await setTimeout(100);
    const before = github.requests.length;
    for (const webhook of github.merge(newPull({}, repo))) {
      await github.deliver(webhook);
      await temporal.workflow.getHandle(webhook.deliveryId).result();
    }
    while ((await toLookAt()) !== null) await meanwhile();
    return github.requests.length - before;
  }

  const usual = await requestsOf(async () => {
    const { rowCount } = await db.query('SELECT FROM topic_pull_requests WHERE looks = 0');
    if (rowCount === 0) settle((index) => index % 10 > 0);
    await setTimeout(100);
  });
  const told = (await db.query(`SELECT FROM forge_notifications WHERE content #> '{update,mergeConflict}' = 'true'`))
    .rowCount;
  if (told !== pullRequests / 10) throw new Error(`${told} conflicts were told.`);

  // The waits between looks are skipped, and the looks are not.
  const { repo_id: repoId } = (await db.query('SELECT repo_id FROM forge_artifact_cursors LIMIT 1')).rows[0];
  const worst = await requestsOf(async () => {
    const { rowCount } = await db.query(`UPDATE topic_pull_requests SET look_at = now() WHERE look_at > now()
      AND NOT EXISTS (SELECT FROM topic_pull_requests WHERE look_at <= now() + interval '1 second')`);
    if (rowCount) await temporal.workflow.getHandle(`mergeability/${repoId}`).signal('wake');
    await setTimeout(100);
  });
  return [
    {
      name: 'A merge under 200 open pull requests, known at the second look',
      value: usual,
      unit: 'requests',
      goal: { atMost: bound },
    },
    { name: 'The same, if GitHub never works it out', value: worst, unit: 'requests', goal: { atMost: bound } },
  ];
};
