// The showcase's epic, part of the way through, with a sub-issue in most of the states.
import type { Turn } from '../../src/client/index.js';
import type { Deployment } from './deployment.js';
import type { AnyWebhook } from './forge-subjects.js';
import { nextTurn } from './turn-scenes.js';

export async function showcaseEpic(deployment: Deployment, deliver: (...webhooks: AnyWebhook[]) => Promise<string>) {
  const { admin, linear, github } = deployment;
  const agent = await deployment.addAgent('checkout');
  const repo = github.createRepository({ name: 'checkout', private: true }).fullName;
  await admin.setBudget('checkout', { perTopicUsd: 20 });

  const parent = linear.createIssue({ title: 'One-page checkout', labels: ['Epic', 'Checkout'] });
  await admin.setRoute({ kind: 'label', name: 'Checkout', to: 'checkout' });
  function add(title: string, blockers = [], fields = {}) {
    const issue = linear.createIssue({ title, parent, labels: ['Checkout'], ...fields });
    for (const blocker of blockers) linear.relate(blocker, 'blocks', issue);
    return issue;
  }
  const contract = add('Sign the contract for wallets', [], { parent: undefined });
  const orders = add('Store draft orders');
  const address = add('Address form', [orders]);
  const payments = add('Payments');
  const cards = add('Pay by card', [orders], { parent: payments });
  add('Pay by wallet', [contract], { parent: payments });
  const wording = add('Write the legal wording');
  linear.updateIssue(wording, { assignee: 'Test User B' });
  add('Switch the shop over', [address, payments, wording]);

  async function work() {
    let turn: Turn;
    while (!(turn = await nextTurn(agent)).items.some(({ type }) => type === 'message'))
      await agent.completeTurn(turn.id);
    const { title } = linear.issues().find(({ identifier }) => identifier === turn.topic.name)!;
    const pull = github.openPullRequest(repo, { title }).pullRequest;
    await agent.useTool('link_pull_request', { repo, number: pull.number }, turn.topic.id);
    await agent.reportUsage(turn.id, { costUsd: 1.2 });
    await agent.completeTurn(turn.id, `I opened [${repo}#${pull.number}](${pull.url}).`);
    return { pull, topicId: turn.topic.id };
  }
  await deliver(linear.delegate(parent, { by: 'Alice Moreau' }));
  await deliver(...github.merge((await work()).pull));
  const opened = [await work(), await work()];
  const closed = opened.find(({ pull }) => pull.title === cards.title)!;
  await deliver(...github.closeArtifact(closed.pull));

  const { topic } = await admin.getEpic(parent.identifier);
  // A sub-issue has failed only once its agent has heard the news.
  while (!(await admin.listAsks()).some(({ topicId }) => topicId === topic.id)) {
    const news = await agent.takeTurn(1);
    if (news) await agent.completeTurn(news.id);
  }

  const blocked = add('Announce that wallets are coming', [contract], { parent: undefined });
  await deliver(linear.delegate(blocked, { by: 'Alice Moreau' }));
  const [wait] = await admin.listWaits({ kind: 'blocked' });
  return {
    epics: '/epics',
    epic: `/epics/${parent.identifier}`,
    'epic-topic': `/topics/${topic.id}`,
    'sub-issue': `/topics/${closed.topicId}`,
    blocked: `/topics/${wait!.topic!.id}`,
  };
}
