import pLimit from 'p-limit';
import { loadConfig } from '../../src/platform/settings/config.js';
import { openAdapters } from '../../src/wiring/adapters.js';
import { refresh } from '../../src/subscriptions/refresh.js';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import type { Benchmark } from '../rig.js';

const pullRequests = 1000;

/** Requests are counted by the stand-in, 304s included. */
export const sweep: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { github, db } = deployment;
  const agent = await deployment.addAgent();
  const { newRepo, newPull } = githubSubjects(github);
  const repos = Array.from({ length: 10 }, () => newRepo());
  const pulls = Array.from({ length: pullRequests }, (_, index) => newPull({}, repos[index % repos.length]));
  for (const pull of pulls) {
    github.comment(pull, 'Looks useful.');
    github.setMergeable(pull, true);
  }
  await pLimit(4).map(pulls, (pull) => agent.subscribe(requestFor(pull)));

  async function requestsOf(work: () => Promise<unknown>): Promise<number> {
    const before = github.requests.length;
    await work();
    return github.requests.length - before;
  }

  // As if the default interval had passed, so that the sweep has its share of the daily full read.
  await db.query(`UPDATE sweeps SET started_at = now() - interval '30 minutes'`);
  const value = await requestsOf(async () => {
    const { targets, diffs, failures } = await deployment.admin.reconcile();
    if (targets !== pullRequests || diffs + failures > 0) throw new Error('The sweep did not find them all unchanged.');
  });

  const { readers } = (await openAdapters(loadConfig(deployment.settings), console.error)).forges;
  const { rows } = await db.query<{ id: string }>('SELECT id FROM forge_artifact_cursors');
  const readingEach = await requestsOf(() =>
    pLimit(4).map(rows, ({ id }) => refresh(db, readers, { cursorId: id, part: 'whole', fingerprint: null })),
  );

  const reference = { name: 'reading each', value: readingEach };
  return [
    { name: 'A sweep of 1,000 unchanged pull requests', value, unit: 'requests', reference, goal: { atMost: 1 / 30 } },
  ];
};
