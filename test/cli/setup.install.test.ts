import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { examineRunnerFile } from '../../src/cli/doctor-runner.js';
import { readEnvFile, updateEnvFile } from '../../src/platform/settings/env-file.js';
import { readRunnerFile } from '../../src/platform/settings/runner-file.js';
import { mainAppNeeds } from '../../src/providers/github/app.js';
import { installSandboxPrograms } from '../support/apt.js';
import { git, newRemote } from '../support/git.js';
import { confirmOnGitHub } from '../support/manifest-form.js';
import { doorsill } from '../support/program.js';
import { eventually } from '../support/runner-scenes.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { idleDeployment } from '../support/use-deployment.js';
import { Visitor } from '../support/visitor.js';

const deployment = await idleDeployment();
const { linear, github } = deployment;
const port = await getPort({ host: '127.0.0.1' });
const publicUrl = 'https://doorsill.example.com/endpoint';
const { clientId, clientSecret, webhookSecret } = linear.credentials;
const linearFlags = [
  '--linear-client-id',
  clientId,
  '--linear-client-secret',
  clientSecret,
  '--linear-webhook-secret',
  webhookSecret,
];
const signIn = linear.signInCredentials;
const signInFlags = [
  '--linear-sign-in-client-id',
  signIn.clientId,
  '--linear-sign-in-client-secret',
  signIn.clientSecret,
];

/** A machine that knows where the servers and stand-ins are, and has no credential. */
function newMachine(environment = {}) {
  const folder = scratchFolder();
  const file = join(folder, '.env');
  const isPlace = /^(DATABASE|TEMPORAL)_|_API_URL$/;
  const settings = {
    ...Object.fromEntries(Object.entries(deployment.settings).filter(([name]) => isPlace.test(name))),
    DOORSILL_PORT: String(port),
    LINEAR_WEB_URL: linear.url,
    GITHUB_WEB_URL: github.webUrl,
    DOORSILL_ENV_FILE: file,
    DOORSILL_DATA_DIR: folder,
    ...environment,
  };
  function run(...commandLine: string[]) {
    const program = doorsill(commandLine, settings);
    deployment.programs.push(program);
    return program;
  }
  return { folder, file, run };
}

test('setup, start and run take a new machine to its first answered delegation and sign-in, and setup can run again', async () => {
  const { folder, file, run } = newMachine();
  const setup = run(
    'setup',
    '--public-url',
    `${publicUrl}/`,
    ...linearFlags,
    ...signInFlags,
    '--github-org',
    'https://github.com/acme',
  );
  const invitation = await eventually(() => /Open (http\S+)/.exec(setup.stdout)?.[1]);
  expect(await confirmOnGitHub(invitation)).toMatch(/\/installations\/new$/);
  expect(await setup.exited).toBe(0);
  expect(github.manifests).toMatchObject([
    {
      hook_attributes: { url: `${publicUrl}/webhooks/github` },
      default_events: mainAppNeeds.events,
      default_permissions: mainAppNeeds.permissions,
    },
  ]);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const saved = readEnvFile(file);
  expect(await run('setup').exited).toBe(0);
  expect(readEnvFile(file)).toEqual(saved);

  const { url } = await run('start').logged('Doorsill is ready');
  run('run', '--exec', 'echo Done.', '--cwd', folder);
  // As a proxy would that keeps the path of the public URL.
  linear.webhookUrl = `${String(url)}/endpoint/webhooks`;
  const webhook = linear.delegate(linear.createIssue());
  expect(await linear.deliver(webhook)).toMatchObject({ status: 200 });
  await expect
    .poll(() => linear.session(webhook.sessionId).activities.at(-1)?.content)
    .toMatchObject({ type: 'response', body: expect.stringContaining('Done.') });

  const toLinear = await fetch(`${String(url)}/sign-in/linear`, { redirect: 'manual' });
  const callbackUrl = new URL(toLinear.headers.get('location')!).searchParams.get('redirect_uri');
  expect(setup.stdout).toContain(`callback URL must be ${callbackUrl}\n`);
  const visitor = new Visitor(String(url));
  await visitor.signInWithLinear({ name: 'Alice' });
  expect(await visitor.me()).toMatchObject({ handle: 'alice' });
});

test('an App that exists is taken by its ID and key file', async () => {
  const { folder, file, run } = newMachine();
  const { appId, privateKey, webhookSecret } = github.credentials;
  writeFileSync(join(folder, 'app.pem'), privateKey.replaceAll('\n', '\r\n'));
  const flags = [
    '--github-app-id',
    appId,
    '--github-private-key-file',
    join(folder, 'app.pem'),
    '--github-webhook-secret',
    webhookSecret,
  ];
  const setup = run('setup', '--public-url', publicUrl, '--no-linear', '--no-agent', ...flags);
  expect(await setup.exited).toBe(0);
  // With no agent there is no doorsill.yaml, so nothing to run.
  expect(setup.stdout).not.toContain('doorsill run');
  expect(readEnvFile(file)).toMatchObject({
    GITHUB_APP_ID: appId,
    GITHUB_APP_PRIVATE_KEY: privateKey.trim(),
    GITHUB_TRIGGERS: 'mentions,label',
  });
});

test.each<[string, string[], RegExp]>([
  ['a wrong client secret', linearFlags.with(3, 'not-the-secret'), /^--linear-client-secret: .*Linear/],
  [
    'the client secret as the signing secret',
    linearFlags.with(5, clientSecret),
    /^--linear-webhook-secret: That is the client's/,
  ],
  ['an answer left out', linearFlags.slice(0, 2), /no terminal to ask at. Pass --linear-client-secret/],
])('%s is named, and the steps before it stay saved', async (_fault, flags, message) => {
  const { file, run } = newMachine();
  const setup = run('setup', '--public-url', publicUrl, ...flags);
  expect(await setup.exited).toBe(1);
  expect(setup.stderr).toMatch(message);
  expect(readFileSync(file, 'utf8')).toBe(`DOORSILL_PUBLIC_URL=${publicUrl}\n`);
});

const onlyLinear = ['setup', '--public-url', publicUrl, '--no-github', '--no-agent', ...linearFlags];

test('a script is told of teams and of sign-in, which it can add later from a filled-in form', async () => {
  const { file, run } = newMachine();
  linear.createIssue({ teamKey: 'OPS' });
  const first = run(...onlyLinear);
  expect(await first.exited).toBe(0);
  expect(first.stdout).toMatch(/2 teams: ENG, OPS\..*private team must be granted.*setup --linear-sign-in/s);
  const before = readEnvFile(file);
  expect(before).not.toHaveProperty('LINEAR_SIGN_IN_CLIENT_ID');

  const later = ['setup', '--no-linear', '--no-github', '--no-agent'];
  const guided = run(...later, '--linear-sign-in');
  expect(await guided.exited).toBe(1);
  expect(guided.stderr).toMatch(/Pass --linear-sign-in-client-id/);
  const form = new URL(/^http\S+/m.exec(guided.stdout)![0]).searchParams;
  expect(form.getAll('oauth.redirect_uris')).toEqual([`${publicUrl}/sign-in/linear/callback`]);
  expect(form.getAll('oauth.grant_types')).toEqual(['authorization_code']);
  expect(form.has('webhook.enabled')).toBe(false);

  const tokens = linear.issuedTokens.length;
  const moved = ['--public-url', 'https://moved.example.com'];
  expect(await run(...later, ...signInFlags).exited).toBe(0);
  expect(linear.issuedTokens).toHaveLength(tokens);
  expect(readEnvFile(file)).toEqual({
    ...before,
    LINEAR_SIGN_IN_CLIENT_ID: signIn.clientId,
    LINEAR_SIGN_IN_CLIENT_SECRET: signIn.clientSecret,
  });

  const afterMove = run(...later, ...moved);
  expect(await afterMove.exited).toBe(0);
  expect(afterMove.stdout).toContain('sign-in app to https://moved.example.com/sign-in/linear/callback');
});

test('a script that asks nothing of sign-in only gets warnings for half of it, and for teams that are not listed', async () => {
  const { file, run } = newMachine();
  writeFileSync(file, `LINEAR_SIGN_IN_CLIENT_ID=${signIn.clientId}\n`);
  linear.fail({ kind: 'unavailable', operation: 'teams' });
  onTestFinished(linear.heal);
  const setup = run(...onlyLinear);
  expect(await setup.exited).toBe(0);
  expect(setup.stdout).toMatch(/teams could not be listed.*will not work.*Pass --linear-sign-in-client-secret/s);
  expect(readEnvFile(file)).toMatchObject({
    LINEAR_OAUTH_CLIENT_ID: clientId,
    LINEAR_SIGN_IN_CLIENT_ID: signIn.clientId,
    LINEAR_BLOCKERS: 'wait',
  });
});

test.each<[string, string[], RegExp]>([
  ["the agent's own ID", signInFlags.with(1, clientId), /^--linear-sign-in-client-id: That belongs to the agent's app/],
  ["the agent's own secret", signInFlags.with(3, clientSecret), /^--linear-sign-in-client-secret: That belongs to/],
  ['a mistyped secret', signInFlags.with(3, 'mistyped'), /^Linear refused the sign-in app's client ID or secret/],
  ['a new ID with no secret', signInFlags.slice(0, 2), /Pass --linear-sign-in-client-secret/],
])('%s is refused for sign-in, and the saved app stays', async (_fault, flags, message) => {
  const { file, run } = newMachine();
  const saved = { LINEAR_SIGN_IN_CLIENT_ID: 'an-earlier-app', LINEAR_SIGN_IN_CLIENT_SECRET: 'its-earlier-secret' };
  await updateEnvFile(file, saved);
  const setup = run(...onlyLinear, ...flags);
  expect(await setup.exited).toBe(1);
  expect(setup.stderr).toMatch(message);
  expect(readEnvFile(file)).toMatchObject(saved);
});

test('another sign-in app replaces the saved one, with its secret from the environment', async () => {
  const { file, run } = newMachine({ LINEAR_SIGN_IN_CLIENT_SECRET: signIn.clientSecret });
  await updateEnvFile(file, { LINEAR_SIGN_IN_CLIENT_ID: 'an-earlier-app', LINEAR_SIGN_IN_CLIENT_SECRET: 'its-secret' });
  expect(await run(...onlyLinear, ...signInFlags.slice(0, 2)).exited).toBe(0);
  expect(readEnvFile(file)).toMatchObject({
    LINEAR_SIGN_IN_CLIENT_ID: signIn.clientId,
    LINEAR_SIGN_IN_CLIENT_SECRET: signIn.clientSecret,
  });
});

test('setup writes a doorsill.yaml that doctor passes, and doctor names what is wrong with one', async () => {
  const { folder, run } = newMachine();
  const { origin, person: clone } = newRemote(join(folder, 'origin'));
  git(clone, 'remote', 'set-url', 'origin', 'git@github.invalid:acme/shop.git');
  git(clone, 'config', `url.${origin}.insteadOf`, 'git@github.invalid:acme/shop.git');
  const only = ['--public-url', `http://127.0.0.1:${port}`, '--no-linear', '--no-github', '--no-agent'];
  expect(await run('setup', ...only, '--acp', 'codex', '--repo', clone, 'acme/*').exited).toBe(0);
  const path = join(folder, 'doorsill.yaml');
  expect(readRunnerFile(path)).toMatchObject({ acp: 'codex', repos: { 'acme/shop': { path: clone }, 'acme/*': {} } });

  const findings = async () =>
    (await Readable.from(examineRunnerFile(path)).toArray()).map(({ status, detail }) => `${status}: ${detail}`);
  expect(await findings()).toEqual([
    expect.stringMatching(/^ok/),
    expect.stringMatching(/^ok.*default branch is main/),
  ]);
  writeFileSync(path, readFileSync(path, 'utf8').replace('    path:', '    copy: [.env]\n    path:'));
  expect((await findings())[1]).toMatch(/^failure: .* has no \.env/);
  writeFileSync(path, 'acp: codex\nrepo: x');
  expect(await findings()).toEqual([expect.stringMatching(/^failure: .*line 2: repo: There is no such key/)]);
});

test('setup asks GitHub for write on Contents only for the gateway, and turns the sandbox on only where it works', async () => {
  await installSandboxPrograms();
  const only = ['--public-url', publicUrl, '--no-linear', '--no-agent', '--acp', 'claude', '--repo', 'acme/shop'];
  const { folder, file, run } = newMachine();
  const setup = run('setup', ...only, '--gateway', '--github-org', 'acme');
  await confirmOnGitHub(await eventually(() => /Open (http\S+)/.exec(setup.stdout)?.[1]));
  expect(await setup.exited).toBe(0);
  expect(github.manifests.at(-1).default_permissions).toEqual({ ...mainAppNeeds.permissions, contents: 'write' });
  expect(readEnvFile(file).GITHUB_GATEWAY).toBe('on');
  const path = join(folder, 'doorsill.yaml');
  expect(readRunnerFile(path)).toMatchObject({ sandbox: {}, allow: ['all'] });
  writeFileSync(path, 'acp: claude\nsandbox: { read: [missing] }');
  expect((await Readable.from(examineRunnerFile(path)).toArray()).at(-1)).toMatchObject({
    check: 'Sandbox',
    status: 'failure',
    detail: expect.stringContaining('missing, which does not exist'),
  });

  const bare = newMachine({ PATH: scratchFolder() });
  const refused = bare.run('setup', ...only, '--no-github', '--sandbox');
  expect(await refused.exited).toBe(1);
  expect(refused.output).toContain('apt-get install bubblewrap');
  expect(await bare.run('setup', ...only, '--no-github').exited).toBe(0);
  expect(readRunnerFile(join(bare.folder, 'doorsill.yaml'))).toMatchObject({
    sandbox: undefined,
    allow: ['read', 'search', 'edit'],
  });
});
