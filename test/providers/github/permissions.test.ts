import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { appManifest } from '../../../src/providers/github/app.js';
import { createGitHub } from '../../../src/providers/github/client.js';
import { appCredentials } from '../../../src/providers/github/credentials.js';
import { createGitHubReader } from '../../../src/providers/github/reader.js';
import { createGitHubWriter } from '../../../src/providers/github/writer.js';
import type { ArtifactCursor } from '../../../src/providers/reader.js';
import { startGitHubStandIn } from '../../../src/stand-ins/github/stand-in.js';
import { githubSubjects } from '../../support/forge-subjects.js';

const tally = { requests: 0, notModified: 0 };

/** An App made from our manifest, and a private repository with a pushed branch. */
async function setUp() {
  const github = await startGitHubStandIn();
  onTestFinished(github.close);
  const manifest = JSON.stringify(appManifest('doorsill', github.webUrl, github.webUrl));
  const form = { method: 'POST', body: new URLSearchParams({ manifest }), redirect: 'manual' } as const;
  expect(await fetch(`${github.webUrl}/settings/apps/new`, form)).toMatchObject({ status: 302 });
  const subjects = githubSubjects(github);
  const repo = subjects.newRepo();
  github.pushBranch(repo, 'fix');

  const { appId, privateKey } = github.credentials;
  const app = { appId, privateKey: { name: 'KEY', read: async () => privateKey } };
  const client = createGitHub(github.url, (octokit) => appCredentials(app, octokit));
  const [reader, writer] = [createGitHubReader(client), createGitHubWriter(client, client)];
  const shared = { provider: 'github', repo, placeId: '1', title: 'Fix', body: 'Text' } as const;
  const write = (fields: object) =>
    writer.create(
      { id: randomUUID(), agent: 'builder', request: { ...shared, make: 'issue', ...fields } },
      async () => Infinity,
    );
  return {
    ...subjects,
    github,
    repo,
    reader,
    write,
    open: (fields = {}) => write({ make: 'pull_request', head: 'fix', base: 'main', draft: false, ...fields }),
    cursorOf: async ({ number }: { number: number }) =>
      ({
        ...(await reader.locate({ provider: 'github', scope: 'artifact', repo, number })),
        id: `#${number}`,
        etags: {},
      }) as ArtifactCursor,
  };
}

test('an App from our manifest opens a pull request on a private repository', async () => {
  expect(await (await setUp()).open()).toMatchObject({ kind: 'pull_request', number: 1 });
});

test('without Contents the refusal names it, and the same call works as soon as the owner accepts', async () => {
  const { github, repo, open } = await setUp();
  github.setAppPermissions({ contents: undefined });
  github.setAppPermissions({ contents: 'read' }, { accepted: false });
  const refused = await open().catch((error) => error);
  expect(refused).toMatchObject({
    kind: 'forbidden',
    message: expect.stringMatching(/Contents: read.*doorsill doctor/),
  });
  expect(refused.message).not.toContain('Push');
  expect(github.issuedTokens).toHaveLength(1);
  github.acceptPermissions(repo);
  expect(await open()).toMatchObject({ number: 1 });
});

test('any other missing permission is named too', async () => {
  const { github, write } = await setUp();
  github.setAppPermissions({ issues: 'read' });
  await expect(write({})).rejects.toThrow('the permission "Issues: write"');
});

test('only a fault of the head branch is blamed on it', async () => {
  const { open } = await setUp();
  await expect(open({ head: 'unpushed' })).rejects.toThrow(/head is invalid.*Push the head branch/);
  await expect(open({ base: 'missing' })).rejects.toThrow(/base is invalid\.$/);
});

test('an installation without Contents still reads, comments, reviews and opens public pull requests', async () => {
  const { github, repo, reader, write, open, cursorOf, newPull, newIssue, newRepo } = await setUp();
  github.setAppPermissions({ contents: undefined });
  const [pull, issue] = [await cursorOf(newPull({}, repo)), await cursorOf(newIssue(repo))];
  github.runChecks({ repo, number: pull.number }, [{ name: 'test' }]);
  await write({ make: 'comment', on: pull });
  await write({ make: 'review', on: pull, verdict: 'approve', comments: [] });
  expect((await reader.readArtifact(pull, tally)).observation).toMatchObject({
    comments: [{ body: 'Text' }],
    reviews: [{ verdict: 'approved' }],
    checks: { state: 'success' },
  });
  // The batch query cannot see the pull request's checks, so a sweep must read that one in full.
  expect([...(await reader.fingerprints([pull, issue], tally)).keys()]).toEqual([issue.id]);

  const elsewhere = newRepo({ private: false });
  github.pushBranch(elsewhere, 'fix');
  expect(await open({ repo: elsewhere })).toMatchObject({ number: 1 });
});
