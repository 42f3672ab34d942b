import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { first, inline, setUp, widgets, withToken } from './github-fixture.js';

// The package's entry point loads every edition of the description.
const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'), (_key, value) => {
  // OpenAPI lets `nullable` stand without a `type`, and beside an `enum` that lacks null. Ajv does not.
  if (value?.nullable !== true) return value;
  const { nullable: _nullable, ...rest } = value;
  return { anyOf: [{ type: 'null' }, rest] };
});
// The description has an installation's account be a user and an enterprise at once. It is one or the other.
description.components.schemas.installation.properties.account = { $ref: '#/components/schemas/simple-user' };

const ajv = new Ajv({ strict: false, allErrors: true });
addFormats.default(ajv);
ajv.addSchema({ components: { schemas: description.components.schemas } }, 'github');

function violations(route: string, { status, data }: { status: number; data: unknown }): string[] {
  const [method, path] = route.split(' ');
  const { schema } = description.paths[path!][method!.toLowerCase()].responses[status].content['application/json'];
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/')));
  // Octokit gives an ID past 2^53 as a bigint, which Ajv does not know.
  validate(JSON.parse(JSON.stringify(data, (_key, value) => (typeof value === 'bigint' ? Number(value) : value))));
  return (validate.errors ?? []).map(({ instancePath, message }) => `${route}: ${instancePath} ${message}`);
}

const REPO = '/repos/{owner}/{repo}';

test("every REST answer fits GitHub's OpenAPI description", async () => {
  const { github, octokit, repo, pull } = await setUp();
  github.label(pull, 'good first issue');
  github.comment(pull, 'Hello', { by: null });
  github.review(pull, { verdict: 'approved', comments: [inline] });
  github.review(pull, { verdict: 'pending' });
  github.runChecks(pull, [{ name: 'test', annotations: [{ path: 'a.ts', line: 1, message: 'Odd' }] }]);
  github.setStatus(pull, { context: 'deploy', state: 'success' });
  github.merge(github.openPullRequest(repo, { fork: true }).pullRequest);
  github.lose(github.pushBranch(repo, 'fix'));
  github.protect(repo, 'main', { checks: ['test'], approvals: 1 });
  github.protect(repo, 'fix', { checks: ['test'], classic: true });
  const installation_id = (await octokit.apps.getRepoInstallation(widgets)).data.id;
  const check_run_id = (await octokit.checks.listForRef({ ...widgets, ref: pull.headSha })).data.check_runs[0]?.id;
  github.runChecks(pull, [{ name: 'scan', status: 'queued' }], { app: 'other-ci' });
  const comment_id = github.artifact(pull).inlineComments[0]?.id;
  const ids = { ...first, installation_id, check_run_id, comment_id, ref: pull.headSha, commit_sha: pull.headSha };
  const review_id = github.artifact(pull).reviews[0]?.id;
  const fields = { review_id, username: 'doorsill[bot]', state: 'all', title: 'Fix', body: 'Text', event: 'COMMENT' };

  const reads = `issues issues/{issue_number} issues/{issue_number}/comments pulls pulls/{pull_number}
    pulls/{pull_number}/reviews pulls/{pull_number}/comments commits/{ref}/check-runs commits/{ref}/status
    commits/{ref}/statuses commits/{commit_sha}/pulls actions/runs check-runs/{check_run_id}
    check-runs/{check_run_id}/annotations collaborators/{username}/permission installation
    pulls/comments/{comment_id} pulls/{pull_number}/reviews/{review_id}`;
  const writes = `issues issues/{issue_number}/comments pulls pulls/{pull_number}/reviews
    pulls/{pull_number}/comments/{comment_id}/replies`;
  const routes = [
    ...writes.split(/\s+/).map((path) => `POST ${REPO}/${path}`),
    ...reads.split(/\s+/).map((path) => `GET ${REPO}/${path}`),
    `GET ${REPO}`,
    'GET /app',
    'GET /app/installations',
    'GET /app/hook/deliveries',
    'POST /app/installations/{installation_id}/access_tokens',
    'GET /users/{username}',
    'GET /installation/repositories',
  ];

  const found = violations('GET /user', await withToken(github, github.credentials.pat).request('GET /user'));
  for (const route of routes) {
    const branches = route.startsWith('POST') ? { head: 'fix', base: 'main' } : {};
    const response = await octokit.request(route, { ...ids, ...fields, ...branches });
    // An empty list would fit any schema.
    expect(response.data).not.toEqual([]);
    found.push(...violations(route, response));
  }
  for (const [route, given] of [
    [`GET ${REPO}/issues/comments/{comment_id}`, { ...widgets, comment_id: github.artifact(pull).comments[0]?.id }],
    ['GET /users/{username}/installation', { username: widgets.owner }],
    [`GET ${REPO}/rules/branches/{branch}`, { ...widgets, branch: 'main' }],
    [`GET ${REPO}/branches/{branch}`, { ...widgets, branch: 'fix' }],
    [
      'GET /app/hook/deliveries/{delivery_id}',
      { delivery_id: (await octokit.apps.listWebhookDeliveries()).data[0].id },
    ],
  ])
    found.push(...violations(route, await octokit.request(route, given)));
  expect(found).toEqual([]);
});

test('that check notices a missing field and a wrong type', async () => {
  const { octokit } = await setUp();
  const { data } = await octokit.pulls.get(first);
  const spoiled = { ...data, merged: undefined, head: { ...data.head, sha: 1 } };
  expect(violations(`GET ${REPO}/pulls/{pull_number}`, { status: 200, data: spoiled })).toEqual([
    expect.stringContaining("must have required property 'merged'"),
    expect.stringContaining('/head/sha must be string'),
  ]);
});
