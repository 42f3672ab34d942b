import { LinearClient } from '@linear/sdk';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { startLinearStandIn, type Issue, type LinearStandIn } from '../../src/stand-ins/linear/stand-in.js';

const MINUTE_MS = 60_000;

let linear: LinearStandIn;
let client: LinearClient;
let issue: Issue;
let sessionId: string;

const query = async (document: string) => (await client.client.rawRequest(document)).data;
const say = (type: string, agentSessionId = sessionId) =>
  client.createAgentActivity({ agentSessionId, content: { type, body: type } });
const released = () => linear.outbox.flatMap(({ body }) => body.agentActivity ?? []);

async function listedPrompts(): Promise<unknown[]> {
  const data = await query(`{ agentSessions(first: 1) { nodes {
    activities(filter: { type: { eq: "prompt" } }) { nodes {
      id createdAt signal user { name } sourceComment { id } content { ... on AgentActivityPromptContent { body } }
    } }
  } } }`);
  const { agentSessions } = data as { agentSessions: { nodes: { activities: { nodes: unknown[] } }[] } };
  return agentSessions.nodes.flatMap(({ activities }) => activities.nodes);
}

beforeEach(async () => {
  linear = await startLinearStandIn();
  const { clientId: client_id, clientSecret: client_secret } = linear.credentials;
  const body = new URLSearchParams({ grant_type: 'client_credentials', client_id, client_secret, scope: 'write' });
  await fetch(`${linear.url}/oauth/token`, { method: 'POST', body });
  client = new LinearClient({ accessToken: linear.issuedTokens[0], apiUrl: `${linear.url}/graphql` });
  issue = linear.createIssue();
  sessionId = linear.delegate(issue).sessionId;
});
afterEach(() => linear.close());

test('prompts and stops are listed, newest first, with the IDs and times of their webhooks', async () => {
  const prompt = linear.prompt(sessionId, 'More', { by: 'Ada' });
  await say('thought');
  const stop = linear.prompt(sessionId, 'stop', { signal: 'stop' });
  const [first, second] = [prompt, stop].map(({ body }) => {
    const { id, createdAt } = body.agentActivity as { id: string; createdAt: string };
    return { id, createdAt };
  });
  expect(await listedPrompts()).toMatchObject([
    { ...second, signal: 'stop', sourceComment: null },
    {
      ...first,
      user: { name: 'Ada' },
      sourceComment: { id: prompt.commentWebhook?.commentId },
      content: { body: 'More' },
    },
    { content: { body: 'Work on ENG-1' } },
  ]);
  expect(linear.timeline(sessionId).map(({ author }) => author)).toEqual(['Ada', 'Acme Bot', 'Test User A']);
  expect(await query('{ agentSessions { nodes { status } } }')).toEqual({
    agentSessions: { nodes: [{ status: 'stopping' }] },
  });
});

test.each(['response', 'elicitation', 'error'])('follow-ups are held until the %s that ends the turn', async (type) => {
  await say('thought');
  const held = ['One', 'Two'].map((body) => linear.followUp(sessionId, body));
  await say('thought');
  expect(await listedPrompts()).toMatchObject([{ id: held[1]!.activityId }, { id: held[0]!.activityId }, {}]);
  expect(linear.outbox).toEqual([]);

  await say(type);
  expect(released()).toMatchObject(held.map(({ activityId }) => ({ id: activityId, queued: false })));
  expect(linear.session(sessionId).status).toBe('pending');
});

test('a follow-up to a session that is not active is released at once', () => {
  const { activityId, queued } = linear.followUp(sessionId, 'More');
  expect(queued).toBe(false);
  expect(released()).toMatchObject([{ id: activityId, sentAt: null }]);
});

test('a stop passes a held follow-up, which keeps its earlier time', async () => {
  await say('thought');
  linear.followUp(sessionId, 'More');
  const createdAt = linear.timeline(sessionId).at(-1)?.createdAt;
  linear.prompt(sessionId, 'stop', { signal: 'stop' });
  expect(released()).toMatchObject([{ createdAt, content: { body: 'More' } }]);
  expect(linear.session(sessionId).status).toBe('stopping');
});

test('thirty quiet minutes make a session stale, and an activity revives it', async () => {
  await say('thought');
  linear.backdateSession(sessionId, 29 * MINUTE_MS);
  expect(linear.session(sessionId).status).toBe('active');
  linear.backdateSession(sessionId, 2 * MINUTE_MS);
  expect(linear.session(sessionId).status).toBe('stale');
  await say('thought');
  expect(linear.session(sessionId).status).toBe('active');
});

test('a session that goes stale releases what it held', async () => {
  await say('thought');
  linear.followUp(sessionId, 'More');
  linear.backdateSession(sessionId, 31 * MINUTE_MS);
  expect(released()).toHaveLength(1);
});

test('an open question blocks a new delegation until it is closed, even after un-delegation', async () => {
  const delegate = () => query(`{ issue(id: "${issue.id}") { delegate { id } } }`);
  await say('elicitation');
  linear.undelegate(issue);
  expect(await delegate()).toEqual({ issue: { delegate: null } });
  expect(() => linear.delegateAgain(issue)).toThrow('awaits input');
  await say('response');
  linear.delegateAgain(issue);
  expect(await delegate()).toEqual({ issue: { delegate: { id: linear.appUserId } } });
});

test("another app's session is listed, and cannot be written to", async () => {
  const other = linear.delegateToOtherApp(linear.createIssue());
  const nodes = [
    { id: other.sessionId, appUser: { isMe: false } },
    { id: sessionId, appUser: { isMe: true } },
  ];
  expect(await query('{ agentSessions { nodes { id appUser { isMe } } } }')).toEqual({ agentSessions: { nodes } });
  await expect(say('thought', other.sessionId)).rejects.toMatchObject({ type: 'InvalidInput' });
});

test("a mention's two webhooks are tied by the comment's ID", () => {
  const { body, commentWebhook } = linear.mention('@acmebot hello', { issue });
  expect(body.agentSession).toMatchObject({ commentId: commentWebhook.commentId });
  expect(commentWebhook.body).toMatchObject({ type: 'Comment', data: { id: commentWebhook.commentId } });
});

test('a delegation sends an issue update too, and its opening prompt has the root comment as its source', () => {
  const { body, issueWebhook } = linear.delegate(linear.createIssue());
  const { commentId } = body.agentSession as { commentId: string };
  expect(body.agentActivity).toMatchObject({ content: { body: 'Work on ENG-2' }, sourceCommentId: commentId });
  expect(issueWebhook.body).toMatchObject({
    updatedFrom: { delegateId: null },
    data: { delegateId: linear.appUserId },
  });
});

test("a prompt leaves its session's updatedAt as it was", async () => {
  const before = await query('{ agentSessions { nodes { updatedAt } } }');
  linear.prompt(sessionId, 'More');
  expect(await query('{ agentSessions { nodes { updatedAt } } }')).toEqual(before);
});

test.each(['{ agentActivities { nodes { queued } } }', '{ comments { nodes { isArtificialAgentSessionRoot } } }'])(
  'the query %s names a field that has left the schema, and is refused',
  async (document) => {
    await expect(query(document)).rejects.toMatchObject({ status: 400, type: 'GraphqlError' });
  },
);
