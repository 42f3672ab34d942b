import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { msToTs } from '@temporalio/common';
import getPort from 'get-port';
import { expect, inject, onTestFinished, test } from 'vitest';
import type { Finding } from '../../src/operations/doctor/finding.js';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import { closedPort } from '../support/closed-port.js';
import { githubSubjects } from '../support/forge-subjects.js';
import type { Settings } from '../support/program.js';
import { createScratchDatabase } from '../support/scratch-database.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const port = await getPort({ host: '127.0.0.1' });
const doorsill = await sharedDeployment({
  DOORSILL_PORT: String(port),
  DOORSILL_PUBLIC_URL: `http://127.0.0.1:${port}`,
});
const { db, github, linear, temporal } = doorsill;

/** What did not pass, by check: its status, what was found and the advice. */
async function doctor(settings: Settings = {}): Promise<Record<string, string>> {
  const program = doorsill.run(['doctor', '--json'], settings);
  const status = await program.exited;
  const findings: Finding[] = JSON.parse(program.stdout);
  expect(status).toBe(findings.some(({ status }) => status === 'failure') ? 1 : 0);
  return Object.fromEntries(
    findings.flatMap((one) => (one.status === 'ok' ? [] : [[one.check, `${one.status}: ${one.detail} ${one.fix}`]])),
  );
}

const saying = (advice: Record<string, RegExp>) =>
  Object.fromEntries(Object.entries(advice).map(([check, words]) => [check, expect.stringMatching(words)]));
const webhooksNoted = (count: number) =>
  expect.poll(async () => (await db.query('SELECT FROM last_webhooks')).rowCount).toBe(count);

test('a new installation is told to install the App, add an agent and cause a webhook', async () => {
  expect(await doctor()).toEqual(
    saying({
      'GitHub App installations': /^failure: It is installed nowhere.*\/installations\/new/,
      Agents: /^failure: .*doorsill agent add/,
      'Last Linear webhook': /^warning: None has come yet.*\/webhooks\./,
      'Last GitHub webhook': /^warning: None has come yet.*\/webhooks\/github/,
    }),
  );
});

const { newRepo } = githubSubjects(github);
let repo = '';

test('a healthy installation passes every check', async () => {
  repo = newRepo();
  await doorsill.addAgent('lead');
  for (const text of ['Work.', 'More work.']) await turnScenes(doorsill).delegate(text);
  await github.deliver(github.ping()[0]!);
  await webhooksNoted(2);
  const program = doorsill.run(['doctor']);
  expect(await program.exited).toBe(0);
  expect(program.stdout).toMatch(/^✓ Postgres.*\n[23]\d passed, 0 to look at, 0 failed/ms);
});

test('a bad setting is named', async () => {
  expect(await doctor({ DOORSILL_PORT: 'http' })).toEqual(saying({ Settings: /^failure: DOORSILL_PORT must be/ }));
});

test('servers that are down, and wrong secrets, each name their fix', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, '.env'), '', { mode: 0o644 });
  const nowhere = await closedPort();
  const broken = {
    DOORSILL_ENV_FILE: join(folder, '.env'),
    DOORSILL_ADMIN_TOKEN: 'short',
    DOORSILL_PUBLIC_URL: `http://${nowhere}`,
    DATABASE_URL: `postgres://${nowhere}/doorsill`,
    TEMPORAL_ADDRESS: nowhere,
    LINEAR_OAUTH_CLIENT_SECRET: 'wrong',
    LINEAR_SIGN_IN_CLIENT_ID: 'second-app',
    LINEAR_SIGN_IN_CLIENT_SECRET: undefined,
    LINEAR_SIGN_IN_CLIENT_SECRET_FILE: join(folder, 'missing'),
    GITHUB_APP_PRIVATE_KEY: github.credentials.reviewer.privateKey,
    GITHUB_WEBHOOK_SECRET: undefined,
    GITHUB_WEBHOOK_SECRET_FILE: join(folder, 'missing'),
    GITHUB_REVIEW_APP_ID: '1',
    GITHUB_REVIEW_APP_PRIVATE_KEY: 'no key',
    GITHUB_PAT: 'wrong',
  };
  expect(await doctor(broken)).toEqual(
    saying({
      'Settings file': /^failure: Others can open.*chmod 600/,
      DOORSILL_ADMIN_TOKEN: /^failure: .*openssl rand/,
      GITHUB_WEBHOOK_SECRET: /^failure: .*ENOENT.*GITHUB_WEBHOOK_SECRET_FILE/,
      LINEAR_SIGN_IN_CLIENT_SECRET: /^failure: .*ENOENT.*LINEAR_SIGN_IN_CLIENT_SECRET_FILE/,
      Postgres: /^failure: .*correct DATABASE_URL/,
      Temporal: /^failure: .*correct TEMPORAL_ADDRESS/,
      'Public URL': /^failure: .*ECONNREFUSED.*proxy or tunnel/,
      'Linear token': /^failure: .*LINEAR_OAUTH_CLIENT_SECRET/,
      'GitHub App token': /^failure: GitHub refused the App.*Generate a private key/,
      'Review App token': /^failure: GITHUB_REVIEW_APP_PRIVATE_KEY is not an RSA key/,
      'GitHub token': /^failure: .*set GITHUB_PAT/,
    }),
  );
});

test('an unprepared database and namespace, a wrong clock and a stranger at the public URL each name their fix', async () => {
  const namespace = randomUUID();
  await temporal.workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs('1d') });
  await expect.poll(() => temporal.workflowService.countWorkflowExecutions({ namespace })).toBeDefined();
  const stranger = await listenOnLoopback((_request, response) => {
    response.writeHead(404, { Date: new Date(Date.now() - 300_000).toUTCString() }).end();
  });
  onTestFinished(stranger.close);
  const settings = {
    TEMPORAL_NAMESPACE: namespace,
    DATABASE_URL: await createScratchDatabase(inject('services').postgresUrl),
    DOORSILL_PUBLIC_URL: stranger.url,
    LINEAR_API_URL: stranger.url,
  };
  expect(await doctor(settings)).toMatchObject(
    saying({
      Migrations: /^failure: .*doorsill migrate/,
      Retention: /^failure: It is 24 hours.*--retention 720h/,
      'Search attributes': /^failure: .*Add the Keyword attributes DoorsillProvider/,
      Workers: /^failure: None is polling.*doorsill worker/,
      'Reconcile schedule': /^failure: .*does not exist.*restart a worker/,
      'Prune schedule': /^failure: .*does not exist/,
      Clock: /^failure: It is 5 minutes ahead of.*NTP/,
      'Public URL': /^failure: .*HTTP 404, and not as Doorsill does/,
      'GitHub App events': /^warning: They go to.*Set the webhook URL/,
    }),
  );
});

test('an installation that has decayed is told of each thing', async () => {
  github.setAppPermissions({ checks: undefined, issues: 'read' });
  github.setAppEvents(['issues']);
  github.reportInstallation(repo, { suspended_at: new Date().toISOString() });
  await temporal.schedule.getHandle('doorsill-reconcile').pause();
  await fetch(github.webhookUrl!, { method: 'POST', ...github.sign(github.ping()[0]!), body: '{}' });
  await linear.deliver(linear.delegate(linear.createIssue()), { timestamp: Date.now() - 600_000 });
  await webhooksNoted(4);
  await expect.poll(async () => (await db.query(`DELETE FROM alerts WHERE id = 'clock'`)).rowCount).toBe(1);
  await db.query(`
    UPDATE inbox_items SET created_at = now() - interval '1 hour';
    UPDATE inbox_items SET state = 'parked' WHERE position = 2;
    UPDATE sweeps SET ended_at = now() - interval '30 days';
    INSERT INTO alerts VALUES ('access', 'Access was lost.', 'Grant it.')`);

  expect(await doctor()).toEqual(
    saying({
      'GitHub App permissions': /^failure: It lacks "Issues: write", "Checks: read". Add/,
      'GitHub App events': /^failure: It does not hear check_suite.*Subscribe/,
      'GitHub App installations': /^failure: It is suspended on acme. Unsuspend/,
      'Reconcile schedule': /^failure: .*paused. Unpause/,
      'Last GitHub webhook': /^failure: .*wrong signature. Copy GITHUB_WEBHOOK_SECRET again/,
      'Last Linear webhook': /^failure: .*timestamp. Set the server's clock/,
      Agents: /^failure: Work has waited 60 minutes for @lead. Start `doorsill run`/,
      'Parked work': /^warning: @lead has 1.*doorsill parked list/,
      'Last sweep': /^failure: It ended 30 days ago.*doorsill reconcile/,
      Alert: /^warning: Access was lost. Grant it.*alerts dismiss access/,
    }),
  );
});

test('an older program refuses a newer database, and doctor says so', async () => {
  await db.query(`INSERT INTO migrations (name, run_on) VALUES ('9999_from-the-future', now())`);
  const newer = /The database is newer than this Doorsill: it has the migration 9999_from-the-future. Upgrade/;
  const serve = doorsill.run(['serve']);
  expect(await doctor()).toMatchObject(saying({ Migrations: newer }));
  expect(await serve.exited).toBe(1);
  expect(serve.stderr).toMatch(newer);
});
