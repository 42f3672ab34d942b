// A morning's work for a small team, made through the API and the stand-ins, with something on every page.
import { DoorsillClient, type LogEntry, type UsageReport } from '../../src/client/index.js';
import { raiseAlert } from '../../src/platform/raise-alert.js';
import { webhooksMissed } from '../../src/routing/lost-work.js';
import type { Deployment, TestAgent } from './deployment.js';
import type { AnyWebhook } from './forge-subjects.js';
import { showcaseEpic } from './showcase-epic.js';
import { nextTurn, turnScenes } from './turn-scenes.js';

const slugBefore = `export function slug(name: string) {\n  return name\n    .toLowerCase()\n    .replace(/[^a-z0-9]+/g, '-');\n}\n`;
const slugAfter = slugBefore.replace('    .replace', `    .replaceAll('ß', 'ss')\n    .replace`);

const work: LogEntry[] = [
  {
    key: 'plan',
    kind: 'plan',
    steps: [
      { content: 'Spell out letters with no accent to strip', status: 'completed' },
      { content: 'Run the tests', status: 'inProgress' },
      { content: 'Push, and answer the review', status: 'pending' },
    ],
  },
  { key: 'why', kind: 'reasoning', text: '`ß` does not decompose, so stripping marks leaves a gap.' },
  { key: 'read', kind: 'tool_call', title: 'Read src/slug.ts', status: 'completed', output: slugBefore },
  {
    key: 'edit',
    kind: 'tool_call',
    title: 'Edit src/slug.ts',
    status: 'completed',
    diffs: [{ path: 'src/slug.ts', oldText: slugBefore, newText: slugAfter }],
  },
  { key: 'test', kind: 'tool_call', title: 'npm test', status: 'inProgress', input: 'npm test' },
];

const usage = (costUsd: number): UsageReport => ({
  costUsd,
  inputTokens: Math.round(costUsd * 21_000),
  outputTokens: Math.round(costUsd * 6400),
  cachedTokens: Math.round(costUsd * 480_000),
  model: 'large-2',
});

/** The deployment needs `epicSettings`. */
export async function showcase(deployment: Deployment) {
  const { admin, linear, github, temporal, db } = deployment;
  const { issueOwnedBy, setFailedAttempts, outcomeOf } = turnScenes(deployment);
  const alice = new DoorsillClient(deployment.url, (await admin.addUser({ handle: 'alice', admin: true })).token);
  const bob = new DoorsillClient(deployment.url, (await admin.addUser({ handle: 'bob' })).token);

  async function deliver(...webhooks: AnyWebhook[]): Promise<string> {
    for (const webhook of webhooks) {
      await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
      await Promise.allSettled([temporal.workflow.getHandle(webhook.deliveryId).result()]);
    }
    return webhooks[0]!.deliveryId;
  }

  async function delegate(agent: TestAgent, title: string, description: string) {
    const issue = await issueOwnedBy(agent);
    linear.updateIssue(issue, { title, description });
    const deliveryId = await deliver(linear.delegate(issue, { by: 'Alice Moreau' }));
    return { ...(await nextTurn(agent)), deliveryId };
  }

  // With no agent yet, this one fails.
  await deliver(linear.delegate(linear.createIssue({ title: 'Update the cookie banner' })));
  const supervisor = await deployment.addAgent('supervisor');
  const storefront = await deployment.addAgent('storefront');
  await deployment.addAgent('reviewer', { role: 'peer', parent: 'storefront' });
  const billing = await deployment.addAgent('billing');
  const platform = await deployment.addAgent('platform');
  await supervisor.takeTurn();
  await admin.setRoute({ kind: 'team', name: 'ENG', to: 'storefront' });

  const epicPages = await showcaseEpic(deployment, deliver);

  const done = await delegate(storefront, 'Cart badge is off by one', 'It counts a removed item until you reload.');
  await storefront.reportUsage(done.id, usage(0.31));
  await storefront.completeTurn(done.id, 'Fixed. The badge now reads the cart itself.');

  const refunds = await delegate(billing, 'Refund partial orders', 'Support has to refund the whole order today.');
  const question = {
    text: 'When part of an order is returned, should **shipping** be refunded too?',
    options: ['Never', 'In proportion', 'Only if we were at fault'],
  };
  await billing.useTool('ask', { questions: [question] }, refunds.topic.id);
  await billing.completeTurn(refunds.id);

  const upgrade = await delegate(platform, 'Upgrade Postgres to 18', 'Staging first.');
  await setFailedAttempts(platform, 4);
  await platform.failTurn(upgrade.id, 'The agent exited with code 1: no space left on device.');
  await outcomeOf(upgrade);
  const { topicId: flaky } = await bob.startTopic('platform', 'Flaky deploy check', 'Why does it fail at night?');
  await platform.completeTurn((await nextTurn(platform)).id, 'The backup holds a lock. Trying a longer timeout.');
  await db.query('UPDATE topics SET is_at_cap = true WHERE id = $1', [flaky]);

  const first = await delegate(
    storefront,
    'Product links lose accented letters',
    '“Crème Brûlée” is at `/cr-me-br-l-e`. Old links must keep working.',
  );
  const repo = github.createRepository({ name: 'shop', private: true }).fullName;
  const pull = github.openPullRequest(repo, { title: 'Keep accented letters in slugs' }).pullRequest;
  await storefront.useTool('link_pull_request', { repo, number: pull.number }, first.topic.id);
  const reply = [
    `I opened [${repo}#${pull.number}](${pull.url}). Accents are stripped before the slug is made, and old links redirect:`,
    "```ts\nconst plain = name.normalize('NFKD').replace(/\\p{M}/gu, '');\n```",
  ];
  await storefront.reportUsage(first.id, usage(0.84));
  await storefront.completeTurn(first.id, reply.join('\n\n'));
  await deliver(
    ...github.runChecks(
      pull,
      ['lint', 'test'].map((name) => ({ name, conclusion: 'success' as const })),
    ),
  );
  await storefront.completeTurn((await nextTurn(storefront)).id);
  await deliver(
    ...github.review(pull, {
      verdict: 'changes_requested',
      body: 'Nearly! “Weißbier” still becomes `wei-bier`.',
      by: 'bob',
    }),
  );
  await alice.postMessage(first.topic.id, 'Good catch. @storefront spell it `ss`, as the German shop does.');
  await db.query('UPDATE inbox_items SET held_until = NULL');
  await storefront.appendToLog((await nextTurn(storefront)).id, work);

  // One topic spends its budget, and then its whole agent runs out of quota in a job's run.
  const search = await deployment.addAgent('search');
  await admin.setBudget('search', { perMonthUsd: 200, perTopicUsd: 5 });
  await admin.setBudget('storefront', { perMonthUsd: 50 });
  await bob.startTopic('search', 'Tune the synonyms', 'A search for “sofa” should find couches.');
  const tuning = await nextTurn(search);
  await search.useTool('remind', { text: 'See whether the new index is live.', inMinutes: 90 }, tuning.topic.id);
  await search.reportUsage(tuning.id, usage(5.2));
  await search.completeTurn(tuning.id, 'The index is being rebuilt. I will look again when it is done.');
  const text = 'List the searches that found **nothing** yesterday, and propose synonyms.';
  await admin.addJob({ name: 'empty-searches', agent: 'search', cron: '0 3 1 1 *', timeZone: 'Europe/Berlin', text });
  await admin.runJob('empty-searches');
  const run = await nextTurn(search);
  const until = new Date(Date.now() + 50 * 60_000).toISOString();
  await search.deferTurn(run.id, { reason: 'The usage limit of its model is reached.', until, scope: 'agent' });

  await db.query(`UPDATE forge_notifications SET created_at = now() - interval '20 minutes'`);
  await raiseAlert(db, webhooksMissed(2));
  await db.query(
    `INSERT INTO sweeps (run_id, started_at, ended_at, rotate_through, total, targets, requests, not_modified, diffs, recovered)
     SELECT n, at, at + interval '2 s', at, 41, 41, 6, 3, (ARRAY[0, 1, 0, 0, 3, 0, 0, 2, 0])[1 + n % 9], (n = 14)::int * 2
     FROM generate_series(1, 24) n, LATERAL (SELECT now() - (24 - n) * interval '30 minutes' AS at) began ORDER BY n`,
  );

  const pages = {
    topic: `/channels/${first.topic.channelId}/topics/${first.topic.id}`,
    ask: `/topics/${refunds.topic.id}`,
    deferred: `/topics/${run.topic.id}`,
    budget: `/topics/${tuning.topic.id}`,
    home: '/',
    channel: `/channels/${storefront.homeChannelId}`,
    ...epicPages,
    insights: '/insights',
    account: '/account',
    health: '/operations',
    deliveries: '/operations/deliveries',
    delivery: `/operations/deliveries/${first.deliveryId}`,
    sweeps: '/operations/sweeps',
    agents: '/operations/agents',
    usage: '/operations/usage',
    jobs: '/operations/jobs',
    notices: '/operations/notices',
    routing: '/operations/routing',
    people: '/operations/people',
  };
  return { pages, alice, storefront, billing, deliver };
}
