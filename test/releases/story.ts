import { DoorsillClient } from '../../src/client/index.js';
import type { Deployment } from '../support/deployment.js';
import { allIn, type AnyWebhook, failing, githubSubjects, inline, requestFor } from '../support/forge-subjects.js';
import { startReceiver } from '../support/receiver.js';

/** Runs every kind of workflow down its main branches, and leaves work at each stage. */
export async function playForRecord(deployment: Deployment) {
  const { linear, github, temporal, db } = deployment;
  const ended = (id: string) =>
    temporal.workflow
      .getHandle(id)
      .result()
      .catch(() => undefined);
  async function deliver(...webhooks: AnyWebhook[]): Promise<void> {
    for (const webhook of webhooks) {
      await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
      await ended(webhook.deliveryId);
    }
  }
  const delegation = (description: string) => linear.delegate(linear.createIssue({ description }));

  await deliver(delegation('No agent is there yet.'));
  const agent = await deployment.addAgent('lead');
  await deployment.addAgent('tester', { role: 'peer', parent: 'lead' });
  const user = await deployment.admin.addUser({ handle: 'operator', admin: true });
  await deployment.admin.setRoute({ kind: 'team', name: 'ENG', to: 'lead' });
  await deployment.admin.limitAgent('tester', { teams: ['ENG'] });
  async function takeTurn(work: (turnId: string, topicId: string) => Promise<unknown> = async () => {}): Promise<void> {
    const { id, topic } = (await agent.takeTurn(60))!;
    await work(id, topic.id);
    await agent.completeTurn(id, 'Done.').catch(() => {});
    await ended(`turn/${id}`);
  }

  const repo = githubSubjects(github).newRepo();
  github.pushBranch(repo, 'faster');
  delegation('Its webhook is lost, and it ends in a pull request.');
  await deployment.admin.reconcile();
  await takeTurn((_id, topicId) =>
    agent.useTool('create_pull_request', { repo, head: 'faster', title: 'Faster' }, topicId),
  );

  const pull = githubSubjects(github).newPull();
  linear.fail({ kind: 'unavailable', operation: 'agentActivityCreate', times: 2 });
  const created = delegation('Fix the export. Naïve text: “quotes”, 🙂.');
  await deliver(created);
  await takeTurn((id) => agent.failTurn(id, 'A first attempt fails.'));
  await takeTurn(async (id, topicId) => {
    await agent.appendToLog(id, [{ key: 'plan', kind: 'plan', steps: [{ content: 'Fix it', status: 'completed' }] }]);
    await agent.registerBranch(topicId, pull.repo, 'fix-export');
    await agent.useTool('create_comment', { repo: pull.repo, number: pull.number, body: 'Looking.' }, topicId);
  });
  await deliver(
    ...github.review(pull, { body: 'Nearly.', comments: [inline('Here.')] }),
    ...github.runChecks(pull, [failing('test')]),
  );
  await db.query('UPDATE inbox_items SET held_until = now() WHERE held_until IS NOT NULL');
  await takeTurn((_id, topicId) =>
    agent.useTool('ask', { questions: [{ text: 'Ship it?', options: ['Yes', 'No'] }] }, topicId),
  );

  const issue = linear.createIssue();
  const stopped = linear.delegate(issue);
  await deliver(stopped);
  await takeTurn(() => deliver(linear.prompt(stopped.sessionId, '', { signal: 'stop' })));
  await deliver(linear.undelegate(issue), linear.changePermissions({ removedTeams: ['ENG'] }));
  const again = linear.delegateAgain(issue);
  await deliver(again);
  await ended(`${again.deliveryId}/delegation`);
  await takeTurn();
  const mention = linear.comment(linear.createIssue(), '@acmebot This one is parked.');
  await deliver(mention);
  await ended(`${mention.deliveryId}/prompt`);
  await db.query(`UPDATE inbox_items SET failed_attempts = 4 WHERE state = 'pending'`);
  await takeTurn((id) => agent.failTurn(id, 'The last attempt fails.'));

  await deliver(...github.comment(githubSubjects(github).newIssue(repo), '@doorsill What is this?'));
  await takeTurn();

  // Removed again, so that whatever opens the dump sends nothing.
  const receiver = await startReceiver();
  const destination = await deployment.admin.addNoticeDestination({ kind: 'webhook', url: receiver.url });
  await ended(`notices/${destination.id}`);
  await deployment.admin.removeNoticeDestination(destination.id);
  await receiver.close();

  await agent.subscribe(requestFor(allIn(pull.repo, 'issue')));
  await new DoorsillClient(deployment.url, user.token).startTopic('lead', 'Chores', 'This one waits.');
  github.comment(pull, 'Its webhook is lost.');
  await temporal.schedule.getHandle('doorsill-prune').trigger();
  await deployment.admin.reconcile();
  return { user: user.token, agent: agent.token };
}
