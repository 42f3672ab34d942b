// The errors here are those of the releases that the short names install.
import { RequestError, type SessionUpdate } from '@agentclientprotocol/sdk';
import { expect, test, vi } from 'vitest';
import { ApiError, type DoorsillClient } from '../../src/client/index.js';
import { outageIn } from '../../src/runner/acp-outage.js';
import { isWorthResuming, newSession } from '../../src/runner/acp-sessions.js';
import { readNotification, readUpdate } from '../../src/runner/agents/index.js';
import { sendDeferral, toDeferral } from '../../src/runner/deferral.js';

test.each([
  [-32603, { errorKind: 'billing_error' }, 'credit'],
  [-32603, { errorKind: 'rate_limit' }, 'limit'],
  [-32603, { errorKind: 'overloaded' }, 'away'],
  [-32603, { errorKind: 'server_error' }, 'away'],
  [-32603, { errorKind: 'unknown' }, 'unclear'],
  [-32603, { errorKind: 'invalid_request' }, undefined],
  [-32603, { errorKind: 'constructor' }, undefined],
  [-32603, { codexErrorInfo: 'usageLimitExceeded' }, 'limit'],
  [-32603, { codexErrorInfo: 'contextWindowExceeded' }, undefined],
  [-32603, { service: 'session', errorName: 'APIError' }, 'unclear'],
  [-32603, { service: 'session', errorName: 'ContextOverflowError' }, undefined],
  [429, undefined, 'limit'],
  [503, undefined, 'away'],
  [500, undefined, 'unclear'],
  [400, undefined, undefined],
  [-32603, undefined, undefined],
])('an error with the code %i and the data %j is a sign of %s, whatever its words', (code, data, outage) => {
  const cause = new RequestError(code, '429: out of quota and credit', data);
  expect(outageIn(new Error(cause.message, { cause }))).toBe(outage);
});

test.each([
  [{ status: 'rejected', resetsAt: 1_800_000_000 }, 1_800_000_000_000],
  [{ status: 'rejected' }, undefined],
  [{ status: 'allowed_warning', resetsAt: 1_800_000_000 }, undefined],
])("Claude's rate limit %j is lifted at %s", (limit, resetsAt) => {
  const update: SessionUpdate = {
    sessionUpdate: 'usage_update',
    used: 1,
    size: 2,
    _meta: { '_claude/rateLimit': limit },
  };
  expect(readUpdate(update)).toContainEqual({ is: 'limit', resetsAt });
  const message = { type: 'rate_limit_event', rate_limit_info: limit };
  expect(readNotification('_claude/sdkMessage', { message })).toEqual([{ is: 'limit', resetsAt }]);
});

test.each([
  [undefined, undefined],
  [Date.parse('2029-12-31'), undefined],
  [Date.parse('2030-01-01'), undefined],
  [Date.parse('2030-01-08'), '2030-01-08T00:00:00.000Z'],
  [Date.parse('2031-01-01'), '2030-02-14T00:00:00.000Z'],
  [Number.MAX_VALUE, '2030-02-14T00:00:00.000Z'],
])('at the start of 2030, a wait that ends at %s is sent as lasting until %s', (endsAt, until) => {
  expect(toDeferral({ reason: 'Busy.', scope: 'agent', endsAt }, Date.parse('2030-01-01')).until).toBe(until);
});

test('a long reason is cut to what the server takes', () => {
  expect(toDeferral({ reason: 'x'.repeat(501), scope: 'topic' }, 0).reason).toHaveLength(500);
});

test('a deferral whose end the server refuses is sent again with none', async () => {
  const deferTurn = vi.fn<DoorsillClient['deferTurn']>(async (_id, { until }) => {
    if (until) throw new ApiError(400, 'That time has passed.');
  });
  const delay = { reason: 'Busy.', scope: 'agent', endsAt: Date.now() + 60_000 } as const;
  await sendDeferral({ deferTurn }, 'turn', delay, new AbortController().signal);
  expect(deferTurn.mock.calls.map(([, { until }]) => until)).toEqual([expect.any(String), undefined]);
});

test.each([
  [1, 2, true],
  [2, 3, false],
  [3, 3, true],
  [3, 4, false],
  [undefined, 3, false],
])('a session last prompted in attempt %s is resumed for attempt %i: %s', (last, attempt, isResumed) => {
  expect(isWorthResuming({ ...newSession('id'), attempt: last }, attempt)).toBe(isResumed);
});

test('a server from before deferrals is told that the turn failed, and why', async () => {
  const api = { deferTurn: () => Promise.reject(new ApiError(404, 'No such route.')), failTurn: vi.fn<() => void>() };
  await sendDeferral(api, 'turn', { reason: 'Busy.', scope: 'topic' }, new AbortController().signal);
  expect(api.failTurn).toHaveBeenCalledWith('turn', 'Busy.', expect.anything());
});
