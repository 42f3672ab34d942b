import { randomUUID } from 'node:crypto';
import { LinearClient } from '@linear/sdk';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startLinearStandIn, type Issue, type LinearStandIn } from '../../src/stand-ins/linear/stand-in.js';

let linear: LinearStandIn;
let client: LinearClient;
let issue: Issue;

const CONFLICT = { type: 'InvalidInput', status: 200, message: expect.stringMatching(/already exists/) };
const query = async <Data>(document: string) => (await client.client.rawRequest(document)).data as Data;
const echoes = () => linear.outbox.map(({ body }) => [body.type, body.action, (body.actor as { id: string }).id]);

async function states(teamId: string) {
  type State = { id: string; name: string; type: string; position: number };
  const document = `{ team(id: "${teamId}") { states { nodes { id name type position } } } }`;
  return (await query<{ team: { states: { nodes: State[] } } }>(document)).team.states.nodes;
}

beforeEach(async () => {
  linear = await startLinearStandIn();
  const { clientId: client_id, clientSecret: client_secret } = linear.credentials;
  const body = new URLSearchParams({ grant_type: 'client_credentials', client_id, client_secret, scope: 'write' });
  await fetch(`${linear.url}/oauth/token`, { method: 'POST', body });
  client = new LinearClient({ accessToken: linear.issuedTokens[0], apiUrl: `${linear.url}/graphql` });
  issue = linear.createIssue();
});
afterEach(() => {
  vi.useRealTimers();
  return linear.close();
});

test("an issue is created once under the caller's ID, and comes back as the app's webhook", async () => {
  const heard = vi.fn<(webhooks: unknown[]) => void>();
  linear.events.on('webhooks', heard);
  const input = { id: randomUUID(), teamId: issue.team.id, title: 'New', projectId: linear.createProject('P').id };
  await client.createIssue(input);
  await expect(client.createIssue(input)).rejects.toMatchObject(CONFLICT);
  expect(linear.issues()).toMatchObject([issue, { id: input.id, identifier: 'ENG-2', project: { name: 'P' } }]);
  expect(echoes()).toEqual([['Issue', 'create', linear.appUserId]]);
  expect(heard.mock.calls).toEqual([[linear.outbox]]);
});

test('a comment is created once, and a reply to a reply is refused', async () => {
  const { commentId } = linear.comment(issue, 'Question', { by: 'Ada' });
  const input = { id: randomUUID(), issueId: issue.id, body: 'Answer', parentId: commentId };
  await client.createComment(input);
  await expect(client.createComment(input)).rejects.toMatchObject(CONFLICT);
  await expect(client.createComment({ ...input, id: randomUUID(), parentId: input.id })).rejects.toThrow('top level');
  expect(() => linear.comment(issue, 'Deeper', { parent: input.id })).toThrow('top level');
  expect(linear.comments(issue)).toEqual([
    { id: commentId, body: 'Question', author: 'Ada', parentId: null, reactions: [] },
    { id: input.id, body: 'Answer', author: 'Acme Bot', parentId: commentId, reactions: [] },
  ]);
  expect(echoes()).toEqual([['Comment', 'create', linear.appUserId]]);
});

test("only position tells the first started state, and another team's state is refused", async () => {
  const started = (await states(issue.team.id)).filter(({ type }) => type === 'started');
  expect(started.map(({ name }) => name)).toEqual(['In Review', 'In Progress', 'Blocked']);
  const stateId = started.toSorted((a, b) => a.position - b.position)[0]?.id;
  await client.updateIssue(issue.id, { stateId });
  await client.updateIssue(issue.id, { stateId });
  expect(linear.issue(issue).state).toBe('In Progress');
  expect(echoes()).toEqual([['Issue', 'update', linear.appUserId]]);

  linear.updateIssue(issue, { teamKey: 'OPS' });
  await expect(client.updateIssue(issue.id, { stateId })).rejects.toMatchObject({ type: 'InvalidInput' });
});

test('a reaction conflicts when repeated, and is not found once deleted', async () => {
  const react = (input: object) =>
    client.client.rawRequest('mutation ($input: ReactionCreateInput!) { reactionCreate(input: $input) { success } }', {
      input,
    });
  const eyes = { id: randomUUID(), commentId: linear.comment(issue, 'Look').commentId, emoji: 'eyes' };
  await react(eyes);
  await react({ issueId: issue.id, emoji: 'x' });
  await expect(react(eyes)).rejects.toMatchObject(CONFLICT);
  await expect(react({ emoji: 'eyes' })).rejects.toThrow('Exactly one');
  expect([linear.comments(issue)[0]?.reactions, linear.issue(issue).reactions]).toEqual([['eyes'], ['x']]);

  await client.deleteReaction(eyes.id);
  await expect(client.deleteReaction(eyes.id)).rejects.toThrow('Could not find');
  expect(linear.comments(issue)[0]?.reactions).toEqual([]);
  expect(echoes().at(-1)).toEqual(['Reaction', 'remove', linear.appUserId]);
});

test('an unsuccessful write stores nothing', async () => {
  linear.fail({ kind: 'unsuccessful' });
  expect(await client.createIssue({ teamId: issue.team.id, title: 'New' })).toMatchObject({ success: false });
  expect(await client.createComment({ issueId: issue.id, body: 'Hello' })).toMatchObject({ success: false });
  expect([linear.issues(), linear.comments(issue), linear.outbox]).toEqual([[issue], [], []]);
});

test('labels, projects, labelled issues and mentions are found whatever their case', async () => {
  linear.createIssue({ title: 'Labelled', labels: ['Bug', 'Agent'] });
  for (const name of ['Billing', 'Search']) linear.createProject(name);
  const { commentId } = linear.comment(issue, 'Ask @AcmeBot');
  linear.comment(issue, 'Never mind');
  expect(
    await query(`{
      viewer { displayName }
      issueLabels(filter: { name: { eqIgnoreCase: "agent" } }) { nodes { name } }
      projects(filter: { name: { eqIgnoreCase: "billing" } }) { nodes { name } }
      issues(filter: { labels: { name: { eqIgnoreCase: "agent" } } }) { nodes { title } }
      some: issues(filter: { labels: { some: { name: { eq: "Bug" } } } }) { nodes { title } }
      comments(filter: { body: { containsIgnoreCase: "@acmebot" } }) { nodes { id } }
      comment(id: "${commentId}") { body }
    }`),
  ).toEqual({
    viewer: { displayName: 'acmebot' },
    issueLabels: { nodes: [{ name: 'Agent' }] },
    projects: { nodes: [{ name: 'Billing' }] },
    issues: { nodes: [{ title: 'Labelled' }] },
    some: { nodes: [{ title: 'Labelled' }] },
    comments: { nodes: [{ id: commentId }] },
    comment: { body: 'Ask @AcmeBot' },
  });
});

test('requests are counted in the headers, refused when none are left, and served again after the reset', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const left = async () =>
    (await client.client.rawRequest('{ viewer { id } }')).headers?.get('x-ratelimit-requests-remaining');
  const requestsResetAt = Date.now() + 60_000;
  linear.setBudget({ requests: 2, resetInMs: 60_000 });
  expect([await left(), await left()]).toEqual(['1', '0']);
  await expect(left()).rejects.toMatchObject({ type: 'Ratelimited', status: 400, requestsResetAt });
  vi.setSystemTime(requestsResetAt);
  expect(await left()).toBe('4999');
});

test('a query that costs more points than are left is refused, while a cheap one passes', async () => {
  linear.setBudget({ complexity: 10 });
  await expect(query('{ issues { nodes { id } } }')).rejects.toMatchObject({ type: 'Ratelimited' });
  const { headers } = await client.client.rawRequest('{ viewer { id } }');
  expect(headers?.get('x-ratelimit-complexity-remaining')).toBe('8');
});

test('revoking the app revokes its tokens', async () => {
  linear.revokeApp();
  await expect(query('{ viewer { id } }')).rejects.toMatchObject({ type: 'AuthenticationError' });
});
