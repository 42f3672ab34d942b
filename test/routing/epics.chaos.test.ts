import { expect, inject, test } from 'vitest';
import { Deployment } from '../support/deployment.js';
import { epicScenes, epicSettings } from '../support/epic-scenes.js';
import { seenIn } from '../support/session-scenes.js';
import { ownDeployment } from '../support/use-deployment.js';

/** Five rows of four. Each issue has two blockers in the row above, which makes diamonds all the way down. */
const name = (row, column) => `r${row}c${column % 4}`;
const rows = [0, 1, 2, 3, 4].map((row) => [0, 1, 2, 3].map((column) => name(row, column)));
const blockers = Object.fromEntries(
  rows.flatMap((names, row) =>
    names.map((one, column) => [one, row === 0 ? [] : [name(row - 1, column), name(row - 1, column + 1)]]),
  ),
);

test('promise 1: 20 sub-issues get 20 sessions and 20 pull requests in order, through kills, lost webhooks and an empty namespace', async () => {
  const doorsill = await ownDeployment({ ...epicSettings, DOORSILL_EPIC_CONCURRENCY: '4' });
  const { linear, github } = doorsill;
  let program = await doorsill.start();
  const samePort = { DOORSILL_PORT: new URL(doorsill.url).port };
  await doorsill.addAgent('supervisor');
  const { plan, send } = epicScenes(doorsill);
  const epic = await plan(blockers);

  // Each is judged as Linear opens it. Their `created` webhooks are all lost, but for one row's.
  const early = [];
  const isMerged = (title) =>
    github.artifacts(epic.repo).some((pull) => pull.title === title && pull.state === 'merged');
  linear.events.on('webhooks', (webhooks) => {
    for (const webhook of webhooks.filter(({ body }) => body.type === 'AgentSessionEvent')) {
      const { title } = webhook.body.agentSession.issue;
      early.push(
        ...blockers[title].filter((blocker) => !isMerged(blocker)).map((blocker) => `${title} before ${blocker}`),
      );
      // Linear has made the session, and Doorsill never hears the answer.
      if (title === 'r1c0') void program.stop('SIGKILL');
      if (rows[3].includes(title)) void linear.deliver(webhook);
    }
  });
  const workRow = async () => [await epic.work(), await epic.work(), await epic.work(), await epic.work()];
  // All at once, so that two blockers of one issue finish together.
  const merges = (done) => done.map(({ pull }) => github.merge(pull));
  const together = (webhooks) => Promise.all(webhooks.map((ofOne) => send(ofOne)));

  const sessionId = await epic.delegate();
  await Promise.allSettled(
    merges(await workRow())
      .flat()
      .map((webhook) => github.deliver(webhook)),
  );
  await program.exited;
  program = await doorsill.start('start', samePort);

  merges(await workRow());
  await doorsill.admin.reconcile();
  await together(merges(await workRow()));
  const fourth = await workRow();

  const runs = [];
  for await (const run of doorsill.temporal.workflow.list({ query: `WorkflowId = 'epic/${epic.parent.id}'` }))
    runs.push(await doorsill.temporal.workflow.getHandle(run.workflowId, run.runId).describe());
  expect(runs.length).toBeGreaterThan(1);
  expect(Math.max(...runs.map(({ historyLength }) => historyLength))).toBeLessThan(400);

  await program.stop('SIGKILL');
  merges(fourth);
  const empty = await Deployment.create(inject('services'));
  await doorsill.start('start', { ...samePort, TEMPORAL_NAMESPACE: empty.settings.TEMPORAL_NAMESPACE });
  await empty.close();
  await together(merges(await workRow()));

  const responses = () => seenIn(linear, sessionId).activities.filter((one) => one.startsWith('response'));
  await expect.poll(responses).toEqual([expect.stringContaining('20 of 20 sub-issues done')]);
  expect(early).toEqual([]);
  expect(rows.flat().map((one) => linear.sessionIds(epic.issues[one]).length)).toEqual(Array(20).fill(1));
  expect(
    github
      .artifacts(epic.repo)
      .map(({ title }) => title)
      .sort(),
  ).toEqual(rows.flat());
}, 300_000);
