import { expect, test } from 'vitest';
import { githubSubjects } from '../support/forge-subjects.js';
import { idleDeployment } from '../support/use-deployment.js';
import { on } from '../support/write-scenes.js';

const doorsill = await idleDeployment();
const { github, linear, temporal } = doorsill;
const [worker] = await Promise.all([doorsill.start('worker'), doorsill.start('serve')]);
const { newIssue } = githubSubjects(github);

test('promise 2: a write is made once though its worker dies after the remote call, or before it', async () => {
  const agent = await doorsill.addAgent();
  const [taken, untaken, ticket] = [newIssue(), newIssue(), linear.createIssue()];
  const write = (requestId: string, name: string, input: object) => {
    const finished = () => temporal.workflow.getHandle(`write/${agent.handle}/${requestId}`).result();
    // On a slow machine the call can give up waiting before the new worker is done.
    return agent.useTool(name, { ...input, requestId }).then(finished, finished);
  };
  const postsTo = ({ repo }: { repo: string }) =>
    github.requests.filter(({ method, path }) => method === 'POST' && path.startsWith(`/repos/${repo}/`));

  // Each write is held at its own point, so that one death, and one wait for Temporal to notice it, serves them all.
  linear.fail({ kind: 'hang', operation: 'comment' });
  const writes = [write('a', 'create_comment', { repo: ticket.url, body: 'Once.' })];
  await expect.poll(() => linear.comments(ticket)).toHaveLength(1);
  linear.fail({ kind: 'hang', operation: 'issue' });
  writes.push(write('b', 'create_issue', { repo: 'ENG', title: 'Once' }));
  await expect.poll(() => linear.issues()).toHaveLength(2);
  github.fail({ kind: 'hang', route: `POST /repos/${untaken.repo}/` });
  writes.push(write('c', 'create_comment', { ...on(untaken), body: 'Once.' }));
  await expect.poll(() => postsTo(untaken)).toHaveLength(1);
  // The stand-in tells of a write before it answers.
  github.events.once('webhooks', () => worker.child.kill('SIGKILL'));
  writes.push(write('d', 'create_issue', { repo: taken.repo, title: 'Once' }));
  await worker.exited;
  expect((await doorsill.db.query('SELECT FROM forge_writes WHERE result IS NULL')).rowCount).toBe(4);

  for (const standIn of [github, linear]) standIn.heal();
  await doorsill.start('worker');
  await Promise.all(writes);
  expect([linear.comments(ticket).length, linear.issues().length]).toEqual([1, 2]);
  expect(postsTo(taken)).toMatchObject([{ status: 201 }]);
  expect(postsTo(untaken)).toMatchObject([{ status: 0 }, { status: 201 }]);
  expect(await agent.listSubscriptions()).toHaveLength(4);
  expect((await doorsill.db.query('SELECT FROM forge_authored_artifacts')).rowCount).toBe(2);
});
