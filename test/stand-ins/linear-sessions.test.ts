import { randomUUID } from 'node:crypto';
import { LinearClient } from '@linear/sdk';
import { LinearWebhookClient } from '@linear/sdk/webhooks';
import express from 'express';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startLinearStandIn, type LinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

let linear: LinearStandIn;
let client: LinearClient;
let agentSessionId: string;

function grant(overrides: Record<string, string> = {}) {
  const { clientId, clientSecret } = linear.credentials;
  return {
    grant_type: 'client_credentials',
    client_id: clientId,
    client_secret: clientSecret,
    scope: 'read,write',
    ...overrides,
  };
}
const post = (init: RequestInit) => fetch(`${linear.url}/oauth/token`, { method: 'POST', ...init });
const mint = (overrides?: Record<string, string>) => post({ body: new URLSearchParams(grant(overrides)) });
const say = (type: string, fields: object = {}) =>
  client.createAgentActivity({ agentSessionId, content: { type, body: 'Hello' }, ...fields });

beforeEach(async () => {
  linear = await startLinearStandIn();
  await mint();
  client = new LinearClient({ accessToken: linear.issuedTokens[0], apiUrl: `${linear.url}/graphql` });
  agentSessionId = linear.delegate(linear.createIssue()).sessionId;
});
afterEach(() => linear.close());

test('a token needs a form and the right secret', async () => {
  const asJson = await post({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(grant()) });
  expect(await asJson.json()).toMatchObject({ error: 'invalid_request' });
  expect(await (await mint({ client_secret: 'wrong' })).json()).toMatchObject({ error: 'invalid_client' });
  expect(linear.issuedTokens).toHaveLength(1);
});

test('only another scope string revokes earlier tokens', async () => {
  await mint();
  await say('thought');
  await mint({ scope: 'write,read' });
  await expect(say('thought')).rejects.toMatchObject({ type: 'AuthenticationError', status: 401 });
});

test('the newest activity decides the status, so a late thought reopens a session', async () => {
  const statuses = [linear.session(agentSessionId).status];
  linear.events.on('activity', (id) => statuses.push(linear.session(id).status));
  for (const type of ['elicitation', 'error', 'response', 'thought']) await say(type);
  expect(statuses).toEqual(['pending', 'awaitingInput', 'error', 'complete', 'active']);
});

test('a write that failed after it was stored conflicts when repeated, with HTTP 200', async () => {
  const id = randomUUID();
  linear.fail({ kind: 'fail-after-write', times: 1 });
  await expect(say('thought', { id })).rejects.toMatchObject({ status: 500 });
  await expect(say('thought', { id })).rejects.toMatchObject({
    type: 'InvalidInput',
    status: 200,
    message: expect.stringMatching(/conflict on insert.*already exists/i),
  });
  expect(linear.session(agentSessionId).activities).toMatchObject([{ id }]);
});

test.each([
  ['an ID that is not a UUID v4', { id: '15688304-52d6-58f0-a3e7-bf4c8cb2e8ea' }],
  ['an unknown session', { agentSessionId: randomUUID() }],
  ['too long a body', { content: { type: 'response', body: 'x'.repeat(250_001) } }],
  ['a body on an action', { content: { type: 'action', body: 'Hello' } }],
  ['the type kept for people', { content: { type: 'prompt', body: 'Hello' } }],
  ['a select with no options', { signal: 'select', signalMetadata: { options: [] } }],
])('an activity with %s is refused', async (_, fields) => {
  await expect(say('elicitation', fields)).rejects.toMatchObject({ type: 'InvalidInput', status: 200 });
  expect(linear.session(agentSessionId).activities).toEqual([]);
});

test('bad syntax, unknown fields and wrong types are refused with HTTP 400', async () => {
  const refusal = { type: 'GraphqlError', status: 400 };
  await expect(client.client.rawRequest('{ viewer {')).rejects.toMatchObject(refusal);
  await expect(client.client.rawRequest('{ viewer { shoeSize } }')).rejects.toMatchObject(refusal);
  await expect(say('thought', { ephemeral: 'yes' })).rejects.toMatchObject(refusal);
});

test('added URLs upsert, external URLs replace, and one call cannot do both', async () => {
  const link = (label: string, path: string) => ({ label, url: `https://doorsill.example/${path}` });
  await client.updateAgentSession(agentSessionId, { addedExternalUrls: [link('Old', 'a'), link('Kept', 'b')] });
  await client.updateAgentSession(agentSessionId, { addedExternalUrls: [link('New', 'a')] });
  expect(linear.session(agentSessionId).externalUrls).toEqual([link('New', 'a'), link('Kept', 'b')]);

  const externalUrls = [link('Only', 'c')];
  await client.updateAgentSession(agentSessionId, { externalUrls });
  const both = client.updateAgentSession(agentSessionId, { externalUrls: [], addedExternalUrls: [] });
  await expect(both).rejects.toMatchObject({ type: 'InvalidInput' });
  expect(linear.session(agentSessionId).externalUrls).toEqual(externalUrls);
});

test('faults come in the order given, and store nothing', async () => {
  const before = Date.now();
  linear.fail({ kind: 'unavailable', operation: 'agentSessionUpdate' });
  for (const kind of ['unavailable', 'refuse', 'unsuccessful', 'rate-limit'] as const) {
    linear.fail({ kind, times: 1, resetInMs: 60_000 });
  }
  await expect(say('thought')).rejects.toMatchObject({ type: 'NetworkError', status: 503 });
  await expect(say('thought')).rejects.toMatchObject({ type: 'InvalidInput', status: 200 });
  await expect(say('thought')).resolves.toMatchObject({ success: false });
  await expect(say('thought')).rejects.toMatchObject({
    type: 'Ratelimited',
    status: 400,
    requestsResetAt: expect.toSatisfy((reset: number) => reset >= before + 60_000),
  });
  expect(linear.session(agentSessionId).activities).toEqual([]);
  await expect(say('thought')).resolves.toMatchObject({ success: true });
});

test('a cut answer starts well and cannot be read', async () => {
  linear.fail({ kind: 'cut' });
  const response = await mint();
  expect(response.status).toBe(200);
  await expect(response.text()).rejects.toThrow('terminated');
});

test('a hung request is logged, and healing ends it unapplied', async () => {
  linear.fail({ kind: 'hang' });
  const hung = say('thought');
  await expect.poll(() => linear.requests).toContainEqual({ operation: 'agentActivityCreate', status: 0 });
  linear.heal();
  await expect(hung).rejects.toThrow(/fetch failed/i);
  expect(linear.session(agentSessionId).activities).toEqual([]);
});

test("a delivery passes the SDK's signature check, and gets status 0 when nobody listens", async () => {
  const verifier = new LinearWebhookClient(linear.credentials.webhookSecret);
  const receiver = await listenOnLoopback(
    express().use(express.raw({ type: 'application/json' }), (request, response) => {
      verifier.parseData(request.body, request.get('linear-signature') ?? '');
      response.send(`${request.get('linear-event')} ${request.get('linear-delivery')}`);
    }),
  );
  onTestFinished(receiver.close);
  linear.webhookUrl = receiver.url;
  const webhook = linear.prompt(agentSessionId, 'Überprüfen');
  expect(await linear.deliver(webhook)).toEqual({ status: 200, text: `AgentSessionEvent ${webhook.deliveryId}` });

  await receiver.close();
  expect(await linear.deliver(webhook)).toMatchObject({ status: 0 });
});
