import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { readEnvFile } from '../../src/platform/settings/env-file.js';
import { neededEvents, neededPermissions } from '../../src/providers/github/app.js';
import { doorsill } from '../support/program.js';
import { eventually } from '../support/runner-scenes.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { idleDeployment } from '../support/use-deployment.js';

const deployment = await idleDeployment();
const { linear, github } = deployment;
const port = await getPort({ host: '127.0.0.1' });
const publicUrl = 'https://doorsill.example.com/door';
const { clientId, clientSecret, webhookSecret } = linear.credentials;
const linearFlags = [
  '--linear-client-id',
  clientId,
  '--linear-client-secret',
  clientSecret,
  '--linear-webhook-secret',
  webhookSecret,
];

/** A machine that knows where the servers and stand-ins are, and has no credential. */
function newMachine() {
  const folder = scratchFolder();
  const file = join(folder, '.env');
  const isPlace = /^(DATABASE|TEMPORAL)_|_API_URL$/;
  const settings = {
    ...Object.fromEntries(Object.entries(deployment.settings).filter(([name]) => isPlace.test(name))),
    DOORSILL_PORT: String(port),
    GITHUB_WEB_URL: github.webUrl,
    DOORSILL_ENV_FILE: file,
    DOORSILL_DATA_DIR: folder,
  };
  function run(...commandLine: string[]) {
    const program = doorsill(commandLine, settings);
    deployment.programs.push(program);
    return program;
  }
  return { folder, file, run };
}

/** As a browser would: it submits the form, and follows GitHub back. Returns where it is sent last. */
async function confirmOnGitHub(invitation: string): Promise<string | null> {
  const page = await (await fetch(invitation)).text();
  const [action, manifest] = [/action="(.*?)"/, /value="(.*?)"/].map((field) =>
    field.exec(page)![1]!.replaceAll('&quot;', '"'),
  );
  const post = await fetch(action!, {
    method: 'POST',
    body: new URLSearchParams({ manifest: manifest! }),
    redirect: 'manual',
  });
  return (await fetch(post.headers.get('location')!, { redirect: 'manual' })).headers.get('location');
}

test('setup, start and run take a new machine to its first answered delegation, and setup can run again', async () => {
  const { folder, file, run } = newMachine();
  const setup = run(
    'setup',
    '--public-url',
    `${publicUrl}/`,
    ...linearFlags,
    '--github-org',
    'https://github.com/acme',
  );
  const invitation = await eventually(() => /Open (http\S+)/.exec(setup.stdout)?.[1]);
  expect(await confirmOnGitHub(invitation)).toMatch(/\/installations\/new$/);
  expect(await setup.exited).toBe(0);
  expect(github.manifests).toMatchObject([
    {
      hook_attributes: { url: `${publicUrl}/webhooks/github` },
      default_events: neededEvents,
      default_permissions: neededPermissions,
    },
  ]);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const saved = readEnvFile(file);
  expect(await run('setup').exited).toBe(0);
  expect(readEnvFile(file)).toEqual(saved);

  const { url } = await run('start').logged('Doorsill is ready');
  run('run', '--exec', 'echo Done.', '--cwd', folder);
  // As a proxy would that keeps the path of the public URL.
  linear.webhookUrl = `${String(url)}/door/webhooks`;
  const webhook = linear.delegate(linear.createIssue());
  expect(await linear.deliver(webhook)).toMatchObject({ status: 200 });
  await expect
    .poll(() => linear.session(webhook.sessionId).activities.at(-1)?.content)
    .toMatchObject({ type: 'response', body: expect.stringContaining('Done.') });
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
  expect(await run('setup', '--public-url', publicUrl, '--no-linear', '--no-agent', ...flags).exited).toBe(0);
  expect(readEnvFile(file)).toMatchObject({ GITHUB_APP_ID: appId, GITHUB_APP_PRIVATE_KEY: privateKey.trim() });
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
