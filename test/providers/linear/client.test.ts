import { expect, onTestFinished, test } from 'vitest';
import { Refusal, Unavailable } from '../../../src/platform/failures.js';
import { createLinearCaller } from '../../../src/providers/linear/client.js';
import { sendToSession } from '../../../src/providers/linear/session-origin.js';
import { startLinearStandIn } from '../../../src/stand-ins/linear/stand-in.js';

async function connect(wrongSecret?: string) {
  const linear = await startLinearStandIn();
  onTestFinished(linear.close);
  const { clientId, clientSecret } = linear.credentials;
  const call = createLinearCaller({
    apiUrl: linear.url,
    clientId,
    clientSecret: { name: 'LINEAR_OAUTH_CLIENT_SECRET', read: async () => wrongSecret ?? clientSecret },
  });
  const { sessionId } = linear.delegate(linear.createIssue());
  const think = (cause: string, timeoutMs = 60_000) =>
    call(timeoutMs, (api) =>
      sendToSession(api, { id: sessionId, topicUrl: '' }, { cause, kind: 'progress', body: cause }),
    );
  return { linear, think, activities: () => linear.session(sessionId).activities };
}

test('twenty callers share the first token, and one more after a 401', async () => {
  const { linear, think, activities } = await connect();
  const twenty = (round: string) => Promise.all(Array.from({ length: 20 }, (_, index) => think(`${round} ${index}`)));
  await twenty('before');
  linear.revokeTokens();
  await twenty('after');

  expect(linear.issuedTokens).toHaveLength(2);
  expect(activities()).toHaveLength(40);
});

test('a mint that failed is tried again by the next call', async () => {
  const { linear, think, activities } = await connect();
  linear.fail({ kind: 'unavailable', operation: 'token', times: 1 });

  await expect(think('one')).rejects.toThrow(Unavailable);
  await think('one');
  expect(activities()).toHaveLength(1);
});

test('a wrong client secret names the setting and not its value', async () => {
  const { think } = await connect('hunter2');
  const { message } = (await think('one').catch((error: unknown) => error)) as Error;

  expect(message).toContain('LINEAR_OAUTH_CLIENT_SECRET');
  expect(message).not.toContain('hunter2');
});

test.each(['token', 'agentActivityCreate'])('a call gives up when %s hangs', async (operation) => {
  const { linear, think } = await connect();
  linear.fail({ kind: 'hang', operation });

  await expect(think('one', 200)).rejects.toThrow(Unavailable);
});

test.each([
  ['unavailable', Unavailable],
  ['rate-limit', Unavailable],
  ['unsuccessful', Unavailable],
  ['fail-after-write', Unavailable],
  ['cut', Unavailable],
  ['refuse', Refusal],
  ['unknown-field', Refusal],
] as const)('the fault %s is classed, and repeating the write leaves one activity', async (kind, failure) => {
  const { linear, think, activities } = await connect();
  linear.fail({ kind, operation: 'agentActivityCreate', times: 1 });

  await expect(think('one')).rejects.toThrow(failure);
  await think('one');
  await think('one');
  expect(activities()).toHaveLength(1);
});
