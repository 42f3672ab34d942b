// Insights in the API, the CLI and the web app, on one deployment.
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { DoorsillClient, type Figures, type InsightsQuery } from '../../src/client/index.js';
import { readInsights } from '../../src/operations/insights/read-insights.js';
import { pruneBatch } from '../../src/operations/prune.js';
import { packageFile } from '../../src/platform/package-file.js';
import { openDatabase } from '../../src/platform/postgres/database.js';
import { migrate } from '../../src/platform/postgres/migrate.js';
import { figureNames } from '../../src/platform/shared/insights.js';
import { query } from '../local/probes.js';
import { releaseFile } from '../releases/recorded.js';
import { flaws, newPage, scriptBytes, signInBy, widths } from '../support/browsing.js';
import { launchChromium } from '../support/chromium.js';
import { quietDeployment } from '../support/forge-scenes.js';
import { createScratchDatabase } from '../support/scratch-database.js';
import { threadScenes } from '../support/thread-scenes.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';
import { week, workedExample } from '../support/worked-example.js';

const browser = await launchChromium();
afterAll(() => browser.close());
const doorsill = await quietDeployment();
const { url, admin, db, github } = doorsill;
const supervisor = await doorsill.addAgent('supervisor');
const carol = new DoorsillClient(url, (await admin.addUser({ handle: 'carol' })).token);
const topics = await workedExample(doorsill);

const h = 3600;
const amounts = (row: Figures) => figureNames.map((name) => row[name]);

async function pruneAll(): Promise<void> {
  while (await pruneBatch(db, new Date(Date.now() + 60_000), 1000));
}

test('the figures are those of the worked example, before and after a prune', async () => {
  const before = await carol.readInsights(week);
  const { total, byAgent, byRepo, series } = before;
  // Taken, opened, merged, closed; to the first pull request, to the merge, waiting; turns and cost per merge; cost.
  expect(amounts(total)).toEqual([3, 3, 3, 1, 2 * h, 24 * h, 5.5 * h, 2, 2.66666667, 7.25]);
  expect(total.secondsWaitingFor).toEqual({ answer: h, review: 4 * h, release: h });
  expect(byAgent.map((row) => [row.agent, ...amounts(row), row.lowerBounds])).toEqual([
    ['ada', 2, 1, 2, 0, h, 36 * h, 4.5 * h, 2, 3, 2.25, ['costUsd']],
    ['ben', 2, 2, 1, 1, 3 * h, 8 * h, h, 2, 2, 5, ['costPerMergeUsd', 'costUsd']],
  ]);
  expect(byRepo.map((row) => [row.repo, ...amounts(row)])).toEqual([
    ['acme/api', 1, 1, 2, 0, 3 * h, 28 * h, 2 * h, 2, 3.25, 5.5],
    ['acme/shop', 2, 2, 1, 1, h, 24 * h, 2.5 * h, 2, 1.5, 6.75],
    [null, 1, 0, 0, 0, null, null, h, null, null, null],
  ]);
  expect(series.map((day) => day.pullRequestsMerged)).toEqual([1, 1, 1, 0, 0, 0, 0]);
  expect(series.map((day) => day.costUsd)).toEqual([2, 0.25, 2, 3, null, null, null]);

  await pruneAll();
  expect((await db.query('SELECT FROM turns')).rowCount).toBe(0);
  expect(await carol.readInsights(week)).toEqual(before);
});

test("each of a topic's turns counts for one merge, and only its first pull request is timed", async () => {
  const { series } = await admin.readInsights({ since: week.until, until: '2025-03-13T00:00:00Z' });
  expect(series.map((day) => [day.secondsToFirstPullRequest, day.turnsPerMerge, day.costPerMergeUsd])).toEqual([
    [h, 1, 9],
    [null, 2, 3],
    [null, 0, 0],
  ]);
});

test('a filter gives the figures of its row, and each figure leads to its topics', async () => {
  const { byAgent, byRepo } = await admin.readInsights(week);
  const only = async (filter: InsightsQuery) => amounts((await admin.readInsights({ ...week, ...filter })).total);
  expect([await only({ agent: '@ben' }), await only({ repo: 'ACME/api' }), await only({ repo: 'none' })]).toEqual(
    [byAgent[1]!, byRepo[0]!, byRepo[2]!].map(amounts),
  );
  const behind = [];
  for (const figure of figureNames)
    behind.push((await admin.listInsightTopics({ ...week, figure })).topics.map(({ name }) => name).join());
  expect(behind).toEqual([
    'question,refunds,cart',
    'refunds,cart',
    'refunds,cart,upgrade',
    'refunds',
    'refunds,cart',
    'upgrade,cart,refunds',
    'cart,upgrade,question',
    'refunds,cart,upgrade',
    'upgrade,refunds,cart',
    'refunds,cart,upgrade,question',
  ]);
  expect(await admin.listInsightTopics({ ...week, figure: 'costUsd', limit: 1, offset: 1 })).toMatchObject({
    topics: [{ id: topics.cart, agents: ['ada'], costUsd: 1.75 }],
    count: 4,
  });
});

test('a bad filter is refused by name, and an agent may not ask', async () => {
  await expect(admin.readInsights({ since: week.until, until: week.since })).rejects.toThrow(/must be before until/);
  await expect(admin.readInsights({ since: 'Monday' })).rejects.toThrow(/ISO 8601/);
  await expect(admin.readInsights({ agent: 'nobody' })).rejects.toThrow(/no agent named nobody/);
  await expect(admin.readInsights({ repo: 'shop' })).rejects.toThrow(/owner\/name/);
  await expect(supervisor.readInsights()).rejects.toMatchObject({ status: 403 });
});

test("real work is recorded with GitHub's own times, and stays its agent's after that is removed and pruned", async () => {
  const { deliver, newRepo, ownPull, lookNow, finishNext } = threadScenes(doorsill);
  const agent = await doorsill.addAgent('real', { role: 'manager' });
  const { pull, topicId } = await ownPull(agent, newRepo());
  async function waiting(): Promise<string> {
    const open = 'SELECT reason FROM waits_for_people WHERE topic_id = $1 AND upper_inf(during) ORDER BY reason';
    return (await db.query(open, [topicId])).rows.map(({ reason }) => reason).join();
  }
  await carol.postMessage(topicId, 'One more thing.');
  const turn = await nextTurn(agent);
  const ask = await agent.askPermission(turn.id, 'one', { text: 'May I?', options: [{ value: 'allow' }] });
  expect(await waiting()).toBe('answer');
  await carol.answerAsk(ask.id, ['allow']);
  expect(await waiting()).toBe('');
  await admin.setTopicBudget(topicId, 1);
  await agent.reportUsage(turn.id, { costUsd: 1.5 });
  expect(await waiting()).toBe('release');
  await admin.setTopicBudget(topicId, null);
  expect(await waiting()).toBe('');
  await db.query('UPDATE topics SET is_at_cap = true WHERE id = $1', [topicId]);
  expect(await waiting()).toBe('release');
  await db.query('UPDATE topics SET is_at_cap = false WHERE id = $1', [topicId]);
  expect(await waiting()).toBe('');
  const { setFailedAttempts, outcomeOf } = turnScenes(doorsill);
  await setFailedAttempts(agent, 4);
  await agent.failTurn(turn.id, 'No space left.');
  await outcomeOf(turn);
  expect(await waiting()).toBe('release');
  await admin.discardParked((await admin.listParked())[0]!.id);
  expect(await waiting()).toBe('');
  github.setMergeable(pull, true);
  await deliver(github.runChecks(pull, [{ name: 'test' }]));
  await lookNow(topicId);
  await finishNext(agent);
  expect(await waiting()).toBe('review');

  // The merge's webhook is lost, and a sweep finds it after a comment an hour later.
  github.clock.advance(h);
  github.merge(pull);
  const mergedAt = github.clock.now();
  github.clock.advance(h);
  github.comment(pull, 'Thanks.');
  await admin.reconcile();
  expect(await waiting()).toBe('');
  const thatSecond = { since: mergedAt, until: new Date(Date.parse(mergedAt) + 1000).toISOString() };
  expect((await admin.readInsights(thatSecond)).total.pullRequestsMerged).toBe(1);

  const mine = { agent: 'real', until: new Date(Date.now() + 86_400_000).toISOString() };
  const before = await admin.readInsights(mine);
  expect(before.byRepo).toMatchObject([
    {
      repo: pull.repo,
      workTaken: 1,
      pullRequestsOpened: 1,
      pullRequestsMerged: 1,
      turnsPerMerge: 3,
      costPerMergeUsd: 1.5,
    },
  ]);
  expect(Math.min(...(Object.values(before.total.secondsWaitingFor) as number[]))).toBeGreaterThan(0);
  await admin.removeAgent('real');
  await pruneAll();
  expect(await admin.readInsights(mine)).toEqual(before);
});

test('the CLI prints the same figures, and the topics behind one', async () => {
  const run = async (...flags: string[]) => {
    const program = doorsill.run(['insights', '--since', '2025-03-03', '--until', '2025-03-10', ...flags], {
      DOORSILL_URL: url,
      DOORSILL_TOKEN: doorsill.adminToken,
    });
    await program.exited;
    return program.output.replace(/ {2,}/g, ' | ');
  };
  const [table, list] = await Promise.all([run(), run('--topics', 'secondsToMerge', '--agent', 'ada')]);
  expect(table).toContain('In all | 3 | 3 | 3 | 1 | 2 h | 1 d | 5 h 30 min | 2 | ≥ $2.67 | ≥ $7.25');
  expect(table).toContain('No repository | 1 | 0 | 0 | 0 | – | – | 1 h | – | – | unknown');
  expect(list).toMatch(/^The median.*upgrade \| 2 d \| ada\ncart \| 1 d \| ada\n$/s);
});

test('the page draws the figures for a member and leads to their topics, and no other page loads its charts', async () => {
  const page = await newPage(browser, { timezoneId: 'America/Los_Angeles' });
  await page.addInitScript(axe.source);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  await signInBy(page, `${url}/sign-in${new URL(await admin.makeSignInLink('carol')).hash}`);

  // The heaviest first page is a topic with code, which also fetches the highlighter.
  const { topicId } = await carol.startTopic('supervisor', 'Code', '```ts\nconst one = 1;\n```');
  await page.goto(`${url}/topics/${topicId}`);
  await page.waitForSelector('.hljs-keyword');
  const bytes = await scriptBytes(page);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);

  await page.getByRole('link', { name: 'Insights' }).click();
  await page.getByLabel('First day').fill('2025-03-03');
  await page.getByLabel('Last day').fill('2025-03-09');
  await page.reload();
  await page.getByRole('link', { name: 'Cost per merge ≥ $2.67' }).waitFor();
  const bars = page.getByRole('figure', { name: 'Turns per merge' }).locator('.recharts-rectangle');
  await expect.poll(() => bars.count()).toBe(3);
  expect(await flaws(page)).toEqual([]);

  await page.setViewportSize(widths.desktop);
  const dialog = page.getByRole('dialog');
  await page.getByRole('row', { name: '@ada' }).getByRole('link', { name: '1 d 12 h' }).click();
  await expect.poll(() => dialog.innerText()).toMatch(/1 d 12 h.*@ada.*The median time.*upgrade.*2 d.*cart.*1 d/s);
  expect(await flaws(page)).toEqual([]);
  await page.setViewportSize(widths.desktop);
  await dialog.getByRole('link', { name: 'cart' }).click();
  await page.waitForURL(new RegExp(`/topics/${topics.cart}`));
  await page.goBack();
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('combobox', { name: 'Repository' }).selectOption('acme/shop');
  await expect.poll(() => bars.count()).toBe(1);
  await bars.click();
  await expect.poll(() => dialog.innerText()).toMatch(/Mar 4, 2025 · acme\/shop.*cart/s);
  expect(faults).toEqual([]);
});

test('a short period reads few rows of a long history', async () => {
  await db.query(`CREATE TEMP TABLE past ON COMMIT DROP AS
      SELECT gen_random_uuid() AS id, timestamptz '2025-03-06' + n * interval '1 hour' AS at, '${supervisor.id}'::uuid AS agent
      FROM generate_series(-2000, 2000) n WHERE abs(n) > 100;
    INSERT INTO topics (id, channel_id, name, created_at) SELECT id, '${supervisor.homeChannelId}', id, at FROM past;
    INSERT INTO first_turns SELECT id, agent, at FROM past;
    INSERT INTO turn_usage SELECT id, agent, id, at FROM past;
    INSERT INTO waits_for_people SELECT id, agent, 'answer', id, tstzrange(at, at + interval '1 hour') FROM past;
    INSERT INTO forge_artifact_cursors (id, provider, scope, kind, artifact_id, repo, snapshot, revision, opened_at, closed_at)
      SELECT id, 'github', 'artifact', 'pull_request', id, 'acme/old', '{"fields": {"state": {"state": "merged"}}}', '', at, at FROM past;
    INSERT INTO topic_pull_requests SELECT id, id, agent, at FROM past;
    ANALYZE topics, first_turns, turn_usage, waits_for_people, forge_artifact_cursors, topic_pull_requests`);
  const rowsRead = (plan): number[] => [
    (plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0)) * plan['Actual Loops'],
    ...(plan.Plans ?? []).flatMap(rowsRead),
  ];
  const counts: number[] = [];
  const explaining = async (text: string, values: unknown[]) => {
    const { rows } = await db.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
    counts.push(...rowsRead(rows[0]['QUERY PLAN'][0].Plan));
    return db.query(text, values);
  };
  expect((await readInsights({ query: explaining } as never, week)).total.pullRequestsMerged).toBe(3);
  expect(Math.max(...counts)).toBeLessThan(200);
});

test('what an earlier release stored counts as far as it can', async () => {
  const address = await createScratchDatabase(inject('services').postgresUrl);
  await query(address, readFileSync(releaseFile('a5b2590', 'dump.sql'), 'utf8'));
  await query(
    address,
    `UPDATE asks SET state = 'answered';
     INSERT INTO messages (topic_id, author_id, client_request_id, text, source_at, created_at)
       SELECT topic_id, agent_id, 'answer/' || id, 'Yes', now(), created_at + interval '90 seconds' FROM asks;
     UPDATE forge_artifact_cursors SET snapshot = jsonb_set(snapshot, '{fields,state,state}', '"merged"')
       WHERE artifact_id = '1000008/1'`,
  );
  await migrate(address, packageFile('migrations'));
  const old = openDatabase(address, () => undefined);
  onTestFinished(() => old.end());
  const { total } = await readInsights(old, { since: '2026-12-27T00:00:00Z', until: '2026-12-28T00:00:00Z' });
  expect(amounts(total)).toEqual([4, 1, 1, 0, 1, 1, 90, 1, null, null]);
  expect(total.lowerBounds).toEqual(['secondsWaitingForPeople', 'costPerMergeUsd', 'costUsd']);
});
