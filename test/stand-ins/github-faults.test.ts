import { expect, test } from 'vitest';
import { first, setUp, widgets, withToken } from './github-fixture.js';

test('a fault keeps to its route and its count', async () => {
  const { github, octokit } = await setUp();
  github.fail({ kind: 'unavailable', route: /^GET .*\/reviews$/, times: 1 });
  await octokit.pulls.get(first);
  await expect(octokit.pulls.listReviews(first)).rejects.toMatchObject({ status: 502 });
  await octokit.pulls.listReviews(first);
  expect(github.requests.at(-1)).toEqual({ method: 'GET', path: '/repos/acme/widgets/pulls/1/reviews', status: 200 });
});

test('a spoiled body reaches Octokit as a success', async () => {
  const { github, octokit, pull } = await setUp();
  github.comment(pull, 'Hello');
  github.fail({ kind: 'cut', route: '/comments', times: 2 });
  github.fail({ kind: 'malformed', route: '/comments', times: 1 });
  github.fail({ kind: 'wrong-shape', route: '/comments', times: 1 });
  expect(await octokit.issues.listComments(first)).toMatchObject({
    status: 200,
    data: '',
    headers: { etag: expect.any(String) },
  });
  expect(await octokit.paginate(octokit.issues.listComments, first)).toEqual([]);
  expect((await octokit.issues.listComments(first)).data).toBeTypeOf('string');
  expect((await octokit.issues.listComments(first)).data).toEqual({ unexpected: true });
});

test('each kind of refusal has its own status and headers', async () => {
  const { github } = await setUp();
  const octokit = withToken(github, github.credentials.pat);
  const refusal = async (fault: Parameters<typeof github.fail>[0]) => {
    github.fail({ ...fault, times: 1 });
    const { status, headers } = await octokit.repos.get(widgets).catch((error) => error.response);
    return [status, headers['retry-after'], headers['x-ratelimit-remaining']];
  };
  expect(await refusal({ kind: 'unauthorized' })).toEqual([401, undefined, '4999']);
  expect(await refusal({ kind: 'rate-limit' })).toEqual([403, undefined, '0']);
  expect(await refusal({ kind: 'secondary-limit', seconds: 7 })).toEqual([429, '7', '4999']);
  expect(await refusal({ kind: 'secondary-limit', status: 403 })).toEqual([403, '1', '4999']);
  expect(await refusal({ kind: 'secondary-limit-no-header' })).toEqual([403, undefined, '4999']);
});

test('a write can fail after it is stored', async () => {
  const { github, octokit, pull } = await setUp();
  github.fail({ kind: 'fail-after-write', times: 1 });
  await expect(octokit.issues.createComment({ ...first, body: 'Once' })).rejects.toMatchObject({ status: 502 });
  expect(github.artifact(pull).comments).toHaveLength(1);
  expect(github.outbox).toHaveLength(1);
});

test('a hung write is logged, and healing ends it unapplied', async () => {
  const { github, octokit, pull } = await setUp();
  github.fail({ kind: 'hang', route: '/comments' });
  const write = octokit.issues.createComment({ ...first, body: 'Never' });
  await expect.poll(() => github.requests.at(-1)?.status).toBe(0);
  github.heal();
  await expect(write).rejects.toMatchObject({ name: 'HttpError' });
  expect(github.artifact(pull).comments).toEqual([]);
});
