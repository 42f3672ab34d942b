import { createAppAuth } from '@octokit/auth-app';
import { expect, onTestFinished, test, vi } from 'vitest';
import { asApp, asInstallation, first, kinds, setUp, widgets, withToken } from './github-fixture.js';

test('each App is known by its own PKCS#1 key, and by no other', async () => {
  const { github } = await setUp();
  const { appId, privateKey, reviewer } = github.credentials;
  expect(privateKey).toMatch(/^-----BEGIN RSA PRIVATE KEY-----/);
  expect((await asApp(github, { appId, privateKey }).apps.getAuthenticated()).data?.slug).toBe('doorsill');
  expect((await asApp(github, reviewer).apps.getAuthenticated()).data?.slug).toBe('doorsill-reviewer');
  const mixedUp = asApp(github, { appId, privateKey: reviewer.privateKey });
  await expect(mixedUp.apps.getAuthenticated()).rejects.toMatchObject({ status: 401 });
});

test('a JWT lasts ten minutes and reads no repository, and a token lasts an hour', async () => {
  const { github, octokit } = await setUp();
  const jwt = withToken(github, (await createAppAuth(github.credentials)({ type: 'app' })).token);
  await octokit.repos.get(widgets);
  const token = withToken(github, github.issuedTokens[0]!);
  await expect(jwt.repos.get(widgets)).rejects.toMatchObject({ status: 401 });

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await expect(jwt.apps.getAuthenticated()).rejects.toThrow('Expiration time');
  await token.repos.get(widgets);
  vi.setSystemTime(Date.now() + 50 * 60_000);
  await expect(token.repos.get(widgets)).rejects.toMatchObject({ status: 401 });
});

test("an installation sees only its owner's installed repositories", async () => {
  const { github, octokit } = await setUp();
  github.createRepository({ name: 'gears' });
  github.createRepository({ name: 'bare', installed: false });
  github.createRepository({ owner: 'other' });
  const installation = async (owner: string, repo: string) =>
    (await octokit.apps.getRepoInstallation({ owner, repo })).data.id;

  expect(await installation('acme', 'gears')).toBe(await installation('acme', 'widgets'));
  expect(await installation('other', 'widgets')).not.toBe(await installation('acme', 'widgets'));
  await expect(installation('acme', 'bare')).rejects.toMatchObject({ status: 404 });
  await expect(octokit.repos.get({ owner: 'acme', repo: 'bare' })).rejects.toMatchObject({ status: 404 });
  await expect(octokit.repos.get({ owner: 'other', repo: 'widgets' })).rejects.toMatchObject({ status: 404 });
  expect(github.openIssue('acme/bare').webhooks).toEqual([]);
});

test('revoking tokens leaves the PAT good', async () => {
  const { github, octokit } = await setUp();
  await octokit.repos.get(widgets);
  github.revokeTokens();
  await expect(withToken(github, github.issuedTokens[0]!).repos.get(widgets)).rejects.toMatchObject({ status: 401 });
  const { data } = await withToken(github, github.credentials.pat).users.getAuthenticated();
  expect(data).toMatchObject({ login: github.logins.pat, type: 'User' });
  await (await asInstallation(github, github.credentials)).repos.get(widgets);
});

test('uninstalling the last repository ends the installation, and installing again makes another', async () => {
  const { github, octokit, repo } = await setUp();
  const { id } = (await octokit.apps.getRepoInstallation(widgets)).data;
  expect(kinds(github.uninstall(github.createRepository({ name: 'gears' })))).toEqual([
    'installation_repositories.removed',
  ]);
  expect(kinds(github.uninstall(repo))).toEqual(['installation.deleted']);
  expect(kinds(github.install(repo))).toEqual(['installation.created']);
  await expect(octokit.apps.createInstallationAccessToken({ installation_id: id })).rejects.toMatchObject({
    status: 404,
  });
});

test('an App is refused what its permissions do not cover', async () => {
  const { github, octokit } = await setUp();
  github.setAppPermissions({ actions: undefined, issues: 'read' });
  await octokit.issues.get(first);
  await expect(octokit.issues.create({ ...widgets, title: 'No' })).rejects.toMatchObject({ status: 403 });
  await expect(octokit.actions.listWorkflowRunsForRepo(widgets)).rejects.toThrow('not accessible by integration');
});

test('the association of an author misleads where the permission is exact', async () => {
  const { github, octokit, repo, pull } = await setUp();
  github.setPermission(repo, 'reader', 'triage');
  github.comment(pull, 'One', { by: 'reader' });
  github.comment(pull, 'Two', { by: 'bob' });
  const { data } = await octokit.issues.listComments(first);
  const permission = async (username: string) =>
    (await octokit.repos.getCollaboratorPermissionLevel({ ...widgets, username })).data;

  expect(data.map((comment) => comment.author_association)).toEqual(['COLLABORATOR', 'CONTRIBUTOR']);
  expect(await permission('reader')).toMatchObject({ permission: 'read', role_name: 'triage' });
  expect(await permission('BOB')).toMatchObject({ permission: 'write' });
  await expect(permission('nobody')).rejects.toMatchObject({ status: 404 });
});

test('Enterprise Server has REST under /api/v3 and GraphQL at /api/graphql', async () => {
  const { github, octokit } = await setUp({ enterprise: true });
  expect(github.url).toBe(`${github.webUrl}/api/v3`);
  github.rename('acme/widgets', 'gadgets');
  expect((await octokit.repos.get(widgets)).data.name).toBe('gadgets');
  expect(await octokit.graphql('{ nodes(ids: []) { id } }')).toEqual({ nodes: [] });
  expect((await fetch(`${github.webUrl}/users/alice`)).status).toBe(404);
});

test('a manifest is exchanged once for the credentials of an App', async () => {
  const { github } = await setUp();
  const manifest = JSON.stringify({ url: github.webUrl, redirect_url: `${github.webUrl}/back` });
  const form = { method: 'POST', body: new URLSearchParams({ manifest }), redirect: 'manual' } as const;
  const answer = await fetch(`${github.webUrl}/settings/apps/new?state=abc`, form);
  const back = new URL(answer.headers.get('location')!).searchParams;
  const exchange = () => withToken(github, '').apps.createFromManifest({ code: back.get('code')! });

  expect(back.get('state')).toBe('abc');
  expect((await exchange()).data.pem).toBe(github.credentials.privateKey);
  await expect(exchange()).rejects.toMatchObject({ status: 404 });
});

test('a token can be narrowed to one repository and fewer permissions, and never widened', async () => {
  const { github, octokit } = await setUp();
  github.createRepository({ name: 'gears' });
  const { apps } = asApp(github, github.credentials);
  const { id } = (await octokit.apps.getRepoInstallation(widgets)).data;
  const mint = (permissions) =>
    apps.createInstallationAccessToken({ installation_id: id, repositories: ['widgets'], permissions });

  const narrow = withToken(github, (await mint({ contents: 'read' })).data.token);
  await narrow.repos.get(widgets);
  await expect(narrow.repos.get({ ...widgets, repo: 'gears' })).rejects.toMatchObject({ status: 404 });
  await expect(narrow.issues.create({ ...widgets, title: 'No' })).rejects.toMatchObject({ status: 403 });
  await expect(mint({ contents: 'write' })).rejects.toMatchObject({ status: 422 });
});
