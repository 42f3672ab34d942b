import pLimit from 'p-limit';
import { loadConfig } from '../src/platform/settings/config.js';
import type { ArtifactCursor } from '../src/providers/reader.js';
import { cursorColumns } from '../src/subscriptions/cursors.js';
import { openAdapters } from '../src/wiring/adapters.js';
import type { Deployment } from '../test/support/deployment.js';
import { githubSubjects, requestFor, uniqueName } from '../test/support/forge-subjects.js';
import type { Figure } from './figure.js';
import type { Rig } from './rig.js';

const [open, merged] = [100, 7800];

/** From a start after a day's downtime to the turn for a comment that was written meanwhile, and has no webhook. */
export async function timeMissedComment(rig: Rig): Promise<Figure> {
  const deployment = await rig.idle({ DOORSILL_RECONCILE_MINUTES: '30' });
  const { github, db } = deployment;
  const { newRepo, newPull } = githubSubjects(github);
  const first = await deployment.start();
  const [agent, repo] = [await deployment.addAgent(), newRepo()];
  const pulls = Array.from({ length: open }, () => newPull({}, repo));
  for (const pull of pulls) github.setMergeable(pull, true);
  await pLimit(4).map(pulls, (pull) => agent.subscribe(requestFor(pull)));
  const template = newPull();
  github.merge(template);
  await agent.subscribe(requestFor(template));
  await first.stop();

  async function afterADay(): Promise<number> {
    // It is the one that was read last, which is the worst place in line.
    await db.query(`UPDATE sweeps SET started_at = started_at - interval '1 day';
      UPDATE forge_artifact_cursors SET read_at = now() - interval '25 hours' + (closed_at IS NULL)::int * number * interval '1 ms';
      ANALYZE`);
    github.comment(pulls.at(-1)!, 'Could this be simpler?');
    const program = await deployment.start('start', { DOORSILL_PORT: new URL(deployment.url).port });
    const began = performance.now();
    const turn = await agent.takeTurn(60);
    const ms = performance.now() - began;
    if (!turn) throw new Error('The missed comment was not heard in a minute.');
    await agent.completeTurn(turn.id);
    await program.stop();
    await endSweeps(deployment);
    return ms;
  }

  const reference = { name: 'with none', value: await afterADay() };
  await addMerged(deployment, template.repo);
  const name = "A missed comment after a day's downtime, with 7,800 merged pull requests";
  return { name, value: await afterADay(), unit: 'ms', reference, goal: { atMost: 1.5 } };
}

/** So that the next start begins a sweep of its own. */
async function endSweeps({ temporal }: Deployment): Promise<void> {
  for await (const { workflowId } of temporal.workflow.list({ query: `WorkflowType = 'reconcile'` }))
    await temporal.workflow
      .getHandle(workflowId)
      .terminate()
      .catch(() => undefined);
}

/** Copies the one subscription in `repo`, since subscribing to each would take minutes. */
async function addMerged({ github, db, settings }: Deployment, repo: string): Promise<void> {
  // In repositories of 50, since the stand-in looks through a whole repository at each merge.
  const repos = Array.from({ length: merged / 50 }, () =>
    github.createRepository({ name: uniqueName(), private: true }),
  );
  const pulls = Array.from({ length: merged - 1 }, (_, index) => {
    const home = repos[index % repos.length]!;
    const { pullRequest } = github.openPullRequest(home.fullName);
    github.merge(pullRequest);
    return { ...pullRequest, home: home.id };
  });
  await db.query(
    `WITH copies AS (
       INSERT INTO forge_artifact_cursors
         (provider, scope, kind, artifact_id, repo_id, node_id, repo, number, snapshot, revision, closed_at)
       SELECT provider, scope, kind, home || '/' || pull.number, home, "nodeId", pull.repo, pull.number,
         jsonb_set(snapshot, '{fields,address}', jsonb_build_object('repo', pull.repo, 'number', pull.number, 'url', url)),
         revision, closed_at
       FROM forge_artifact_cursors model, json_to_recordset($2) pull (home text, "nodeId" text, repo text, number int, url text)
       WHERE model.repo = $1 RETURNING id, revision)
     INSERT INTO agent_forge_subscriptions (agent_id, cursor_id, topic_id, delivered_revision)
     SELECT agent_id, id, topic_id, revision FROM copies, (SELECT agent_id, topic_id FROM agent_forge_subscriptions LIMIT 1) one`,
    [repo, JSON.stringify(pulls)],
  );
  const { readers } = (await openAdapters(loadConfig(settings), console.error)).forges;
  const { rows } = await db.query<ArtifactCursor>(
    `SELECT ${cursorColumns} FROM forge_artifact_cursors WHERE pulse IS NULL`,
  );
  const fingerprints = await readers.github!.fingerprints(rows, { requests: 0, notModified: 0 });
  await db.query(
    'UPDATE forge_artifact_cursors SET pulse = digest FROM unnest($1::uuid[], $2::text[]) given (cursor_id, digest) WHERE id = cursor_id',
    [[...fingerprints.keys()], [...fingerprints.values()].map(({ digest }) => digest)],
  );
}
