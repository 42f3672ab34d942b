// The README's commands on a new machine, with Doorsill's own Postgres and Temporal.
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { hostRepository } from '../../src/demo/hosted-repository.js';
import { githubSettings, linearSettings } from '../../src/demo/stand-in-settings.js';
import { startGitHubStandIn } from '../../src/stand-ins/github/stand-in.js';
import { startLinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import { confirmOnGitHub } from '../support/manifest-form.js';
import { doorsill, type Settings } from '../support/program.js';
import { eventually } from '../support/runner-scenes.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { startScriptedModel } from './model/server.js';
import { offlineAgents, offlineSettings } from './offline.js';
import { programSettings } from './programs.js';
import { gitSettings } from './scene.js';

test('a delegation becomes a merged pull request on a private repository, through claude', async () => {
  const folder = scratchFolder('/var/tmp');
  const [linear, github, model] = await Promise.all([startLinearStandIn(), startGitHubStandIn(), startScriptedModel()]);
  onTestFinished(async () => {
    model.close();
    await Promise.all([linear.close(), github.close()]);
  });
  const port = await getPort({ host: '127.0.0.1' });
  const machine = {
    DOORSILL_PORT: String(port),
    DOORSILL_ENV_FILE: join(folder, '.env'),
    DOORSILL_DATA_DIR: folder,
    LINEAR_API_URL: linearSettings(linear).LINEAR_API_URL,
    GITHUB_API_URL: githubSettings(github).GITHUB_API_URL,
    GITHUB_WEB_URL: github.webUrl,
  };
  function run(commandLine: string[], settings: Settings = {}) {
    const program = doorsill(commandLine, { ...machine, ...settings });
    onTestFinished(async () => {
      await program.stop();
    });
    return program;
  }

  const { clientId, clientSecret, webhookSecret } = linear.credentials;
  const setup = run([
    'setup',
    '--public-url=https://doorsill.example.com',
    `--linear-client-id=${clientId}`,
    `--linear-client-secret=${clientSecret}`,
    `--linear-webhook-secret=${webhookSecret}`,
    '--github-org=acme',
  ]);
  await confirmOnGitHub(await eventually(() => /Open (http\S+)/.exec(setup.stdout)?.[1]));
  expect(await setup.exited).toBe(0);
  // Installed after that, the App has what the manifest asked for and no more.
  const repository = await hostRepository(github, folder, { PATH: process.env.PATH, ...gitSettings });

  await run(['start']).logged('Doorsill is ready');
  linear.webhookUrl = `http://127.0.0.1:${port}/webhooks`;
  github.webhookUrl = `http://127.0.0.1:${port}/webhooks/github`;
  const { claude } = offlineAgents;
  const flags = ['--repo', repository.clone, '--github-repo', repository.name, '--allow', 'read,search,edit'];
  const offline = offlineSettings(claude, join(folder, 'home'), model.url);
  await run(['run', '--acp', 'claude', ...flags], { ...programSettings, ...gitSettings, ...offline }).logged(
    'Waiting for work',
  );

  model.willAnswer(
    claude.write('NOTES.md', 'A note.\n'),
    claude.shell('git add NOTES.md && git commit -qm "Add a note" && git push -q origin HEAD'),
    claude.doorsill('create_pull_request', { title: 'Add a note' }),
    { text: 'I opened the pull request.' },
  );
  const delegation = linear.delegate(linear.createIssue({ title: 'Add a note' }));
  for (const webhook of [delegation, delegation.issueWebhook]) await linear.deliver(webhook);
  const shown = () => linear.session(delegation.sessionId).activities.map(({ content }) => content);
  await expect
    .poll(() => shown().at(-1))
    .toMatchObject({ type: 'elicitation', body: expect.stringContaining('git push') });
  await linear.deliver(linear.prompt(delegation.sessionId, 'allow'));
  await expect.poll(() => shown().at(-1)).toMatchObject({ type: 'response', body: 'I opened the pull request.' });

  const [pullRequest] = github.artifacts(repository.name);
  expect(await repository.git('show', `${pullRequest!.branch}:NOTES.md`)).toBe('A note.');
  model.willAnswer({ text: 'It is merged.' });
  for (const webhook of github.merge(pullRequest!)) await github.deliver(webhook);
  await expect.poll(() => model.requests.at(-1)).toMatch(/was merged/);
  await expect.poll(() => JSON.stringify(shown())).toMatch(/Opened.*Merged/);
  expect(model.outsideRequests).toEqual([]);
});
