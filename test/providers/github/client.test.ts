import { parse, validate } from 'graphql';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal, Unavailable } from '../../../src/platform/failures.js';
import { createGitHub } from '../../../src/providers/github/client.js';
import { appCredentials, readPrivateKey } from '../../../src/providers/github/credentials.js';
import { fingerprintQuery } from '../../../src/providers/github/fingerprints.js';
import { mergeabilityQuery } from '../../../src/providers/github/mergeability.js';
import { createGitHubReader } from '../../../src/providers/github/reader.js';
import { resolveMutation, threadsQuery } from '../../../src/providers/github/review-threads.js';
import { reactionMutation } from '../../../src/providers/github/thread-origin.js';
import type { ArtifactCursor } from '../../../src/providers/reader.js';
import { type GitHubFault, startGitHubStandIn } from '../../../src/stand-ins/github/stand-in.js';
import { githubSubjects, uniqueName } from '../../support/forge-subjects.js';
import { publishedSchema } from '../../support/github-schema.js';

const github = await startGitHubStandIn();
const { appId, privateKey } = github.credentials;
const { newRepo, newIssue } = githubSubjects(github);
const repo = newRepo();
afterEach(() => github.heal());
afterAll(() => github.close());

const keySecret = (pem: string) => ({ name: 'GITHUB_APP_PRIVATE_KEY', read: async () => pem });

function newClient(standIn = github, pem = standIn.credentials.privateKey) {
  const client = createGitHub(standIn.url, (octokit) => appCredentials({ appId, privateKey: keySecret(pem) }, octokit));
  return { client, get: (name = repo, etag?: string) => client.request({ repo: name, path: `/repos/${name}`, etag }) };
}

async function tokensMinted(work: () => Promise<unknown>): Promise<number> {
  const before = github.issuedTokens.length;
  await work();
  return github.issuedTokens.length - before;
}

test("each GraphQL document is valid in GitHub's published schema", () => {
  const documents = [fingerprintQuery, mergeabilityQuery, threadsQuery, resolveMutation, reactionMutation];
  expect(documents.flatMap((document) => validate(publishedSchema, parse(document)))).toEqual([]);
});

describe("the App's tokens", () => {
  test('each installation is found by repository, and has one token', async () => {
    const { get } = newClient();
    const repos = [repo, newRepo(), newRepo({ owner: 'other' })];
    expect(await tokensMinted(() => Promise.all(repos.map((name) => get(name))))).toBe(2);
  });

  test('callers that meet a 401 together share one new token', async () => {
    const { get } = newClient();
    await get();
    github.revokeTokens();
    expect(await tokensMinted(() => Promise.all([get(), get(), get()]))).toBe(1);
  });

  test('a 401 is retried once, and no more', async () => {
    const { get } = newClient();
    await get();
    github.fail({ kind: 'unauthorized', route: new RegExp(`${repo}$`) });
    expect(await tokensMinted(() => expect(get()).rejects.toThrow(Unavailable))).toBe(1);
  });

  test('a repository without the App is refused, and its neighbour is still served', async () => {
    const { get } = newClient();
    const [hidden, served] = await Promise.allSettled([get(newRepo({ installed: false })), get()]);
    expect([hidden, served]).toMatchObject([{ reason: expect.any(Refusal) }, { value: { status: 200 } }]);
  });

  test.each(['cut', 'malformed', 'wrong-shape'] as const)('a token whose answer is %s is not kept', async (kind) => {
    const { get } = newClient();
    github.fail({ kind, route: 'access_tokens', times: 1 });
    await expect(get()).rejects.toThrow(Unavailable);
    expect(await get()).toMatchObject({ status: 200 });
  });
});

describe("the App's key", () => {
  test('may have its line ends escaped', async () => {
    expect(await newClient(github, privateKey.replaceAll('\n', '\\n')).get()).toMatchObject({ status: 200 });
  });

  test.each([
    ['quoted', `"${privateKey}"`],
    ['wrapped in base64', Buffer.from(privateKey).toString('base64')],
    ['cut short', privateKey.slice(0, 500)],
  ])('is refused with the fix when it is %s', async (_fault, pem) => {
    await expect(readPrivateKey(keySecret(pem))).rejects.toThrow(/not an RSA key.*Paste the .pem file/);
  });

  test("is named when it is another App's", async () => {
    await expect(newClient(github, github.credentials.reviewer.privateKey).get()).rejects.toThrow(/PRIVATE_KEY/);
  });
});

describe('a rate limit becomes a delay, with no sleep and no second try', () => {
  test.each<[string, GitHubFault, unknown]>([
    ['retry-after on a 429', { kind: 'secondary-limit', seconds: 90 }, 90_000],
    ['retry-after on a 403', { kind: 'secondary-limit', status: 403, seconds: 90 }, 90_000],
    ['the reset time when nothing remains', { kind: 'rate-limit', seconds: 1800 }, expect.closeTo(1_800_000, -5.5)],
    ['a minute when neither is given', { kind: 'secondary-limit-no-header' }, 60_000],
  ])('%s', async (_source, fault, retryAfterMs) => {
    github.fail({ ...fault, route: new RegExp(`${repo}$`), times: 1 });
    await expect(newClient().get()).rejects.toMatchObject({ retryAfterMs });
  });

  test('but a 403 for a missing permission is final', async () => {
    github.setAppPermissions({ issues: undefined });
    onTestFinished(() => github.setAppPermissions({ issues: 'write' }));
    const listing = newClient().client.request({ repo, path: `/repos/${repo}/issues` });
    await expect(listing).rejects.toMatchObject({ kind: 'forbidden', message: expect.stringContaining('permissions') });
  });
});

describe("Octokit's defaults are overridden", () => {
  test('a 304 is neither thrown nor logged', async () => {
    using logged = vi.spyOn(console, 'error');
    const { get } = newClient();
    expect(await get(repo, String((await get()).headers.etag))).toMatchObject({ status: 304 });
    expect(logged).not.toHaveBeenCalled();
  });

  test('every request pins the API version and has a deadline, those for tokens too', async () => {
    using sent = vi.spyOn(globalThis, 'fetch');
    await newClient().get();
    const expected = { headers: { 'x-github-api-version': '2022-11-28' }, signal: expect.any(AbortSignal) };
    expect(sent.mock.calls.map(([, init]) => init)).toMatchObject([expected, expected, expected]);
  });
});

test('a repository that is renamed during a read does not make its issue pass for transferred', async () => {
  const [{ client }, issue] = [newClient(), newIssue()];
  const target = await createGitHubReader(client).locate({ ...issue, provider: 'github', scope: 'artifact' });
  const reader = createGitHubReader({
    ...client,
    async request(request) {
      const answer = await client.request(request);
      if (request.path.endsWith(`/issues/${issue.number}`)) github.rename(issue.repo, uniqueName());
      return answer;
    },
  });
  const read = await reader.readArtifact({ ...target, etags: {} } as ArtifactCursor, { requests: 0, notModified: 0 });
  expect(read.observation.fields.state).toEqual({ state: 'open' });
});

test('Enterprise Server has REST under /api/v3, and GraphQL beside it', async () => {
  const server = await startGitHubStandIn({ enterprise: true });
  onTestFinished(server.close);
  const issue = githubSubjects(server).newIssue();
  const { client, get } = newClient(server);
  const body = { query: fingerprintQuery, variables: { ids: [issue.nodeId] } };

  expect((await get(issue.repo)).data).toMatchObject({ full_name: issue.repo });
  const { data } = await client.request({ repo: issue.repo, method: 'POST', path: 'graphql', body });
  expect(data).toMatchObject({ data: { nodes: [{ title: issue.title }] } });
});
