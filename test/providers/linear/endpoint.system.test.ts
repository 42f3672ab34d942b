import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { WorkflowNotFoundError } from '@temporalio/client';
import { describe, expect, test } from 'vitest';
import type { Webhook } from '../../../src/stand-ins/linear/stand-in.js';
import { postCounted } from '../../support/counted-webhook.js';
import { linearFixture, linearFixtureNames } from '../../support/linear-fixtures.js';
import { answeredOnce, linearStory } from '../../support/linear-story.js';
import { texts } from '../../support/turn-scenes.js';
import { sharedDeployment } from '../../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { linear, temporal } = doorsill;
const { delegation, deliver, ended, answer, seen, posted } = linearStory(doorsill);
const supervisor = await doorsill.addAgent('supervisor');
const mebibyte = 1024 * 1024;

type Signed = ReturnType<typeof linear.sign>;
const post = (signed: Signed) => postCounted(doorsill, signed);
const workflowOf = ({ deliveryId }: Webhook) => temporal.workflow.getHandle(deliveryId).describe();

function withHeader({ headers, body }: Signed, name: string, value?: string): Signed {
  const { [name]: _old, ...others } = headers;
  return { headers: value === undefined ? others : { ...others, [name]: value }, body };
}

function signedBytes(body: string, secret = linear.credentials.webhookSecret): Signed {
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  return { headers: { 'Linear-Delivery': randomUUID(), 'Linear-Signature': signature }, body };
}

describe('the Linear endpoint rejects', () => {
  test.each<[string, (signed: Signed) => Signed]>([
    ['a tampered body', ({ headers, body }) => ({ headers, body: body.replace('Please', 'Do not') })],
    ['the same JSON in other bytes', ({ headers, body }) => ({ headers, body: `${body}\n` })],
    ['a missing signature', (signed) => withHeader(signed, 'Linear-Signature')],
    ['a signature of the wrong length', (signed) => withHeader(signed, 'Linear-Signature', 'abc123')],
    ['a signature made with another secret', ({ body }) => signedBytes(body, 'another')],
    ['an unsigned body before parsing it', ({ headers }) => ({ headers, body: '{not json' })],
  ])('%s', async (_case, spoil) => {
    const webhook = delegation();
    expect(await post(spoil(linear.sign(webhook)))).toMatchObject({ status: 400, counted: ['rejected bad_signature'] });
    await expect(workflowOf(webhook)).rejects.toThrow(WorkflowNotFoundError);
  });

  test.each([
    ['is not JSON', () => '{not json', 'JSON'],
    ['is empty', () => '', 'JSON'],
    ['has no timestamp', () => '{"type":"AgentSessionEvent"}', 'webhookTimestamp'],
    ['has no session', () => JSON.stringify({ ...delegation().body, agentSession: null }), 'agentSession'],
  ])('a signed body that %s, naming the cause', async (_case, body, cause) => {
    expect(await post(signedBytes(body()))).toEqual({
      status: 400,
      counted: ['rejected malformed'],
      detail: expect.stringContaining(cause),
    });
  });

  test.each([undefined, '', 'session/1', 'a'.repeat(65)])('the delivery ID %j, naming the header', async (id) => {
    expect(await post(withHeader(linear.sign(delegation()), 'Linear-Delivery', id))).toEqual({
      status: 400,
      counted: ['rejected bad_delivery_id'],
      detail: expect.stringContaining('Linear-Delivery'),
    });
  });

  test('a prompt of 6 MiB', async () => {
    const signed = linear.sign(delegation('x'.repeat(6 * mebibyte)));
    expect(await post(signed)).toMatchObject({ status: 413, counted: ['rejected too_large'] });
  });

  test('a body that never ends, by cutting it off', async () => {
    const { headers, body } = linear.sign(delegation());
    const slow = request(`${doorsill.url}/webhooks`, { method: 'POST', headers, agent: false });
    slow.write(body.slice(0, 10));
    const [response] = await once(slow, 'response');
    await once(response.resume().socket, 'close');

    expect(response.statusCode).toBe(408);
    await expect.poll(() => doorsill.metric('doorsill_webhooks_rejected_total', { reason: 'incomplete' })).toBe(1);
  });
});

describe('a prompt reaches the agent whole', () => {
  test.each([
    ['when it is small', 0],
    ['when it is 3 MiB', 3 * mebibyte],
  ])('%s, with only what Postgres cannot store replaced', async (_size, padding) => {
    const text = (nul: string, surrogate = nul) =>
      `  Grüße 世界 👩‍💻 \\u0000 ${nul}\r\n${'x'.repeat(padding)}\u2028end${surrogate} `;
    const webhook = delegation(text('\0', '\uD83D'));
    await deliver(webhook);

    const turn = await answer(supervisor);
    // Booleans, since a diff of this size would take minutes to print.
    expect(texts(turn).map((received) => received === text('\uFFFD'))).toEqual([true]);
    expect(turn.prompt.includes(text('\uFFFD'))).toBe(true);
    expect(await seen(webhook.sessionId)).toEqual(answeredOnce);
  });
});

describe('promise 1: a webhook answered 200 is held by Temporal, or was dropped for a counted reason', () => {
  test.each([
    ['behind', -120_000],
    ['ahead', 120_000],
  ])('a timestamp two minutes %s is dropped, and the log names clock skew', async (_way, skewMs) => {
    const webhook = delegation();
    const outcome = await post(linear.sign(webhook, { timestamp: Date.now() + skewMs }));

    expect(outcome).toMatchObject({ status: 200, counted: ['dropped stale_timestamp'] });
    await expect(workflowOf(webhook)).rejects.toThrow(WorkflowNotFoundError);
    await expect
      .poll(() => doorsill.programs[0]!.log.find(({ deliveryId }) => deliveryId === webhook.deliveryId)?.msg)
      .toContain('clock skew');
    await expect.poll(() => doorsill.admin.listAlerts()).toContainEqual(expect.objectContaining({ id: 'clock' }));
  });

  test.each([
    ['unused_event', { type: 'Cycle' }],
    ['unused_action', { action: 'archived' }],
  ])('an %s is dropped with no workflow', async (reason, change) => {
    const webhook = delegation();
    Object.assign(webhook.body, change);

    expect(await post(linear.sign(webhook))).toMatchObject({ status: 200, counted: [`dropped ${reason}`] });
    await expect(workflowOf(webhook)).rejects.toThrow(WorkflowNotFoundError);
  });

  test('a stop is held, and never posted', async () => {
    const created = delegation('Begin.');
    await deliver(created);
    const stop = linear.prompt(created.sessionId, 'stop', { signal: 'stop' });

    expect(await post(linear.sign(stop))).toMatchObject({ status: 200, counted: ['accepted'] });
    expect(await ended(stop.deliveryId)).toBe('COMPLETED');
    expect(await posted(created.sessionId)).toEqual(['Begin.']);
  });

  test.each(linearFixtureNames)('the fixture %s is handled, or dropped for one counted reason', async (name) => {
    const webhook = { deliveryId: randomUUID(), body: linearFixture(name) };
    if (webhook.body.agentSession) linear.adoptSession(webhook.body.agentSession.id);
    const { status, counted } = await post(linear.sign(webhook));
    const workflow = await ended(webhook.deliveryId)
      .catch(() => ended(`${webhook.deliveryId}/stop`))
      .catch((error: Error) => error.name);

    expect(`${status}, ${counted.join()}, ${workflow}`).toMatch(
      /^200, (accepted, COMPLETED|dropped \w+, WorkflowNotFoundError)$/,
    );
  });
});
