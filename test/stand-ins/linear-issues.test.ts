import { LinearClient } from '@linear/sdk';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { startLinearStandIn, type LinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import { linearFixture } from '../support/linear-fixtures.js';

let linear: LinearStandIn;
let client: LinearClient;

async function query<Data>(document: string, variables: Record<string, unknown> = {}): Promise<Data> {
  return (await client.client.rawRequest<Data, typeof variables>(document, variables)).data as Data;
}

async function titles(variables: Record<string, unknown>): Promise<string[]> {
  const { issues } = await query<{ issues: { nodes: { title: string }[] } }>(
    `query ($filter: IssueFilter, $includeArchived: Boolean, $orderBy: PaginationOrderBy) {
      issues(filter: $filter, includeArchived: $includeArchived, orderBy: $orderBy) { nodes { title } }
    }`,
    variables,
  );
  return issues.nodes.map((issue) => issue.title);
}

function keyPaths(value: unknown): string[] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [key, ...keyPaths(child).map((path) => `${key}.${path}`)]);
}

beforeEach(async () => {
  linear = await startLinearStandIn();
  const { clientId, clientSecret } = linear.credentials;
  const grant = {
    grant_type: 'client_credentials',
    client_id: clientId,
    client_secret: clientSecret,
    scope: 'read,write',
  };
  await fetch(`${linear.url}/oauth/token`, { method: 'POST', body: new URLSearchParams(grant) });
  client = new LinearClient({ accessToken: linear.issuedTokens[0], apiUrl: `${linear.url}/graphql` });
});
afterEach(() => linear.close());

test('webhooks have the same keys as the fixtures', () => {
  const issue = linear.createIssue({ description: 'Text', projectId: linear.createProject('Billing').id });
  const delegation = linear.delegate(issue);
  const webhooks = {
    'session-created': delegation,
    'session-created-mention': linear.mention('@acmebot hello', { issue }),
    'session-created-no-issue': linear.mention('@acmebot hello'),
    'session-prompted': linear.prompt(delegation.sessionId, 'More'),
    'session-prompted-stop': linear.prompt(delegation.sessionId, 'stop', { signal: 'stop' }),
    'app-unassigned': linear.undelegate(issue),
    'oauth-revoked': linear.revokeApp(),
    'permission-change': linear.changePermissions({ removedTeams: ['ENG'], addedTeams: ['OPS'] }),
    'comment-create': linear.comment(issue, 'Hello'),
    'issue-create': linear.issueCreated(issue),
    'issue-update-team-move': linear.updateIssue(issue, { teamKey: 'OPS' }),
    'issue-remove': linear.removeIssue(issue),
  };
  const notModelled = /^data\.(assignee|descriptionData|startedAt)/;
  for (const [name, { body }] of Object.entries(webhooks)) {
    // The fixtures are from before `created` had an opening prompt, which is shaped like any other.
    const opening = body.action === 'created' && { agentActivity: linearFixture('session-prompted').agentActivity };
    const expected = keyPaths({ ...linearFixture(name), ...opening }).filter((path) => !notModelled.test(path));
    expect({ [name]: keyPaths(body).sort() }).toEqual({ [name]: expected.sort() });
  }
});

test('an update reports only what changed, null included, and leaves earlier webhooks as they were', () => {
  const issue = linear.createIssue({ title: 'First' });
  const update = linear.updateIssue(issue, { title: 'First', description: 'Text', labels: ['Bug'] });
  linear.updateIssue(issue, { title: 'Second', state: 'Done' });
  expect(update.body.updatedFrom).toEqual({ updatedAt: issue.createdAt, description: null, labelIds: [] });
  expect(update.body.data).toMatchObject({ title: 'First', state: { type: 'unstarted' } });
  expect(linear.issueCreated(issue).body.data).toMatchObject({ title: 'First', labels: [] });
});

test('a moved issue answers to its old identifier, and an unknown one is an error', async () => {
  const issue = linear.createIssue();
  linear.updateIssue(issue, { teamKey: 'OPS' });
  expect(await query('{ issue(id: "ENG-1") { id identifier url } }')).toEqual({
    issue: { id: issue.id, identifier: 'OPS-2', url: expect.stringContaining('/OPS-2/') },
  });
  await expect(query('{ issue(id: "ENG-2") { id } }')).rejects.toMatchObject({
    type: 'InvalidInput',
    message: expect.stringContaining('Entity not found'),
  });
});

test('lists are filtered and newest first, and hide a removed issue unless asked', async () => {
  const projectId = linear.createProject('Billing').id;
  const a = linear.createIssue({ title: 'a', projectId });
  const b = linear.createIssue({ title: 'b', teamKey: 'OPS' });
  linear.removeIssue(linear.createIssue({ title: 'c', projectId }));
  linear.updateIssue(a, { sortOrder: 5 });
  linear.comment(b, 'A comment does not count as an update.');

  expect(await titles({})).toEqual(['b', 'a']);
  expect(await titles({ orderBy: 'updatedAt' })).toEqual(['a', 'b']);
  expect(await titles({ filter: { project: { id: { eq: projectId } } }, includeArchived: true })).toEqual(['c', 'a']);
  expect(await titles({ filter: { team: { key: { eqIgnoreCase: 'ops' } }, number: { eq: 1 } } })).toEqual(['b']);
  expect(await titles({ filter: { id: { in: [a.id, b.id] }, updatedAt: { gt: b.createdAt } } })).toEqual(['a']);
  expect(await titles({ filter: { or: [{ createdAt: { gte: b.createdAt } }, { number: { eq: 9 } }] } })).toEqual(['b']);
  await expect(titles({ filter: { updatedAt: { gt: 'yesterday' } } })).rejects.toMatchObject({ type: 'InvalidInput' });
});

test('a page holds fifty, and the next continues from it although a comment came between', async () => {
  const issue = linear.createIssue();
  for (let n = 1; n <= 51; n++) linear.comment(issue, `Comment ${n}`);
  const page = (after?: string) =>
    query<{ comments: { nodes: object[]; pageInfo: { hasNextPage: boolean; endCursor: string } } }>(
      'query ($after: String) { comments(after: $after) { nodes { body } pageInfo { hasNextPage endCursor } } }',
      { after },
    );
  const { comments } = await page();
  expect(comments).toMatchObject({ nodes: expect.objectContaining({ length: 50 }), pageInfo: { hasNextPage: true } });
  linear.comment(issue, 'Late');
  expect(await page(comments.pageInfo.endCursor)).toMatchObject({
    comments: { nodes: [{ body: 'Comment 1' }], pageInfo: { hasNextPage: false } },
  });
});

test('too large a page and too costly a query are refused', async () => {
  await expect(query('{ issues(first: 251) { nodes { id } } }')).rejects.toThrow('between 1 and 250');
  const nested = `query ($n: Int) { issues(first: $n) { nodes { ...Labelled } } }
    fragment Labelled on Issue { labels { nodes { id } } }`;
  await expect(query(nested, { n: 178 })).resolves.toBeDefined();
  await expect(query(nested, { n: 179 })).rejects.toThrow('Complexity: 10024');
});

test("a session's placeholder and the agent's response are comments like any other", async () => {
  const issue = linear.createIssue();
  const { sessionId } = linear.delegate(issue);
  await client.createAgentActivity({ agentSessionId: sessionId, content: { type: 'response', body: 'Done' } });
  const mention = linear.mention('@acmebot why?', { issue });

  const fields = 'agentSession { id } user { isMe }';
  const nodes = [
    { agentSession: { id: mention.sessionId }, user: { isMe: false } },
    { agentSession: null, user: { isMe: true } },
    { agentSession: { id: sessionId }, user: null },
  ];
  expect(await query(`{ issue(id: "ENG-1") { comments { nodes { ${fields} } } } }`)).toEqual({
    issue: { comments: { nodes } },
  });
  expect(linear.commentWebhooks(issue)[1]?.body).toMatchObject({
    actor: { id: linear.appUserId },
    data: { body: 'Done' },
  });
});
