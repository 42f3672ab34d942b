import { buildSchema, findBreakingChanges, printSchema } from 'graphql';
import { expect, test } from 'vitest';
import { schema } from '../../src/stand-ins/github/schema.js';
import { publishedSchema } from '../support/github-schema.js';
import { inline, setUp } from './github-fixture.js';

// The two `state` fields have different types, so GraphQL wants an alias on one.
const CHANGES = `query ($ids: [ID!]!) { nodes(ids: $ids) {
  ... on Issue { id updatedAt issueState: state comments { totalCount } }
  ... on PullRequest {
    id updatedAt state isDraft headRefOid mergeable totalCommentsCount comments { totalCount }
    reviews(states: [APPROVED, COMMENTED]) { totalCount } reviewThreads { totalCount }
    statusCheckRollup { state contexts(last: 2) {
      totalCount checkRunCountsByState { state count } statusContextCountsByState { state count }
      nodes { ... on CheckRun { id status conclusion } ... on StatusContext { id state } }
    } }
  }
} }`;

test("the schema is a subset of GitHub's", () => {
  // Only directives differ: they belong to the version of the graphql package.
  const breaks = (sdl: string) =>
    findBreakingChanges(buildSchema(sdl), publishedSchema).filter(({ type }) => !type.startsWith('DIRECTIVE'));
  expect(breaks(printSchema(schema))).toEqual([]);
  expect(breaks(printSchema(schema).replace('isDraft', 'isSketch'))).toHaveLength(1);
});

test('one query tells what has changed on issues and pull requests', async () => {
  const { github, octokit, repo, pull } = await setUp();
  const { issue } = github.openIssue(repo);
  const read = () => octokit.graphql(CHANGES, { ids: [issue.nodeId, pull.nodeId] });
  expect(await read()).toMatchObject({
    nodes: [{ issueState: 'OPEN' }, { mergeable: 'UNKNOWN', statusCheckRollup: null }],
  });

  github.comment(issue, 'Hello');
  github.review(pull, { verdict: 'approved', comments: [inline] });
  github.replyInline(pull, 'And?');
  github.review(pull, { verdict: 'pending' });
  github.setMergeable(pull, false);
  github.runChecks(pull, [
    { name: 'lint', status: 'queued' },
    { name: 'test', conclusion: 'failure' },
  ]);
  github.setStatus(pull, { context: 'deploy', state: 'success' });
  const contexts = {
    totalCount: 3,
    checkRunCountsByState: expect.arrayContaining([
      { state: 'FAILURE', count: 1 },
      { state: 'SUCCESS', count: 0 },
    ]),
    nodes: [{ status: 'COMPLETED', conclusion: 'FAILURE' }, { state: 'SUCCESS' }],
  };
  expect(await read()).toMatchObject({
    nodes: [
      { id: issue.nodeId, updatedAt: github.artifact(issue).updatedAt, comments: { totalCount: 1 } },
      {
        headRefOid: pull.headSha,
        mergeable: 'CONFLICTING',
        totalCommentsCount: 2,
        reviews: { totalCount: 2 },
        reviewThreads: { totalCount: 1 },
        statusCheckRollup: { state: 'FAILURE', contexts },
      },
    ],
  });
});

test('a deleted or invisible node is null, with an error beside the rest of the data', async () => {
  const { github, octokit, repo, pull } = await setUp();
  const deleted = github.openIssue(repo).issue;
  const invisible = github.openIssue(github.createRepository({ owner: 'other' })).issue;
  github.deleteIssue(deleted);
  await expect(
    octokit.graphql(CHANGES, { ids: [deleted.nodeId, pull.nodeId, invisible.nodeId] }),
  ).rejects.toMatchObject({
    data: { nodes: [null, { id: pull.nodeId }, null] },
    errors: [0, 2].map((index) => ({ type: 'NOT_FOUND', path: ['nodes', index] })),
  });
  expect(github.requests.at(-1)?.status).toBe(200);
});

test('too many IDs and a rate limit are errors with HTTP 200', async () => {
  const { github, octokit, pull } = await setUp();
  const read = (count: number) => octokit.graphql(CHANGES, { ids: Array(count).fill(pull.nodeId) });
  await read(100);
  await expect(read(101)).rejects.toThrow('more than 100');
  github.fail({ kind: 'rate-limit' });
  await expect(read(1)).rejects.toMatchObject({
    errors: [{ type: 'RATE_LIMITED' }],
    headers: { 'x-ratelimit-remaining': '0' },
  });
  expect(github.requests.slice(-2).map(({ status }) => status)).toEqual([200, 200]);
});
