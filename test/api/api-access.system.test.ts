import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { describe, expect, test } from 'vitest';
import { newToken } from '../../src/platform/token.js';
import { longLease, nextTurn, turnScenes } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { adminToken } = doorsill;
const supervisor = await doorsill.addAgent('supervisor');
const owner = await doorsill.addAgent('owner');
const other = await doorsill.addAgent('other');
await turnScenes(doorsill).delegate('Private.', owner);
const turn = await nextTurn(owner);

function send(route: string, token: string | undefined, body?: unknown): Promise<Response> {
  const [method, path] = route.replace('TURN', turn.id).replace('TOPIC', turn.topic.id).split(' ');
  return fetch(doorsill.url + path, {
    method,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    ...(method === 'POST' && { body: typeof body === 'string' ? body : JSON.stringify(body) }),
  });
}

async function problemOf(request: Promise<Response>) {
  const response = await request;
  return { status: response.status, type: response.headers.get('Content-Type'), body: await response.json() };
}

const problem = (status: number, detail = /./) => ({
  status,
  type: 'application/problem+json; charset=utf-8',
  body: { type: 'about:blank', title: STATUS_CODES[status], status, detail: expect.stringMatching(detail) },
});

const validBody = { handle: 'newcomer', error: 'Broken.', to: 'other' };
const adminRoutes = [
  'POST /api/v1/agents',
  'GET /api/v1/agents',
  'DELETE /api/v1/agents/other',
  'POST /api/v1/agents/other/token',
  'GET /metrics',
];
const turnRoutes = ['heartbeat', 'complete', 'fail'].map((verb) => `POST /api/v1/turns/TURN/${verb}`);
const handOffRoute = 'POST /api/v1/topics/TOPIC/handoff';

describe('access', () => {
  test.each([...adminRoutes, 'POST /api/v1/turns', ...turnRoutes, handOffRoute])(
    '%s refuses a caller with no token or a wrong one, even on loopback',
    async (route) => {
      for (const token of [undefined, newToken(), adminToken.slice(0, -1)]) {
        const request = send(route, token, validBody);
        expect(await problemOf(request)).toEqual(problem(401));
        expect((await request).headers.get('WWW-Authenticate')).toBe('Bearer');
      }
    },
  );

  test.each(adminRoutes)('%s refuses an agent, even the supervisor', async (route) => {
    expect(await problemOf(send(route, supervisor.token, validBody))).toEqual(problem(403, /admin token/));
  });

  test.each(['POST /api/v1/turns', ...turnRoutes])('%s refuses the admin, who has no inbox', async (route) => {
    expect(await problemOf(send(route, adminToken, validBody))).toEqual(problem(403, /agent's token/));
  });

  test.each([...turnRoutes, handOffRoute])("%s treats another agent's work as if it did not exist", async (route) => {
    const absent = send(route.replace(/TURN|TOPIC/, randomUUID()), other.token, validBody);
    const foreign = [other, supervisor].map(({ token }) => send(route, token, validBody));
    for (const request of [absent, ...foreign]) {
      expect(await problemOf(request)).toEqual(problem(404, /^You have no (turn|topic) [\w-]+\.$/));
    }
    expect(await owner.heartbeat(turn.id)).toEqual({ cancelled: false });
  });

  test("the admin sees each agent's inbox in the metrics", async () => {
    expect(await doorsill.metric('doorsill_inbox_items', { agent: 'owner', state: 'leased' })).toBe(1);
  });

  test('an answer that holds a token may not be cached', async () => {
    const response = await send('POST /api/v1/agents', adminToken, { handle: 'uncached' });
    expect([response.status, response.headers.get('Cache-Control')]).toEqual([201, 'no-store']);
  });
});

describe('an invalid request', () => {
  test.each([
    ['POST /api/v1/agents', {}, 'handle'],
    ['POST /api/v1/agents', { handle: 'two words' }, 'handle'],
    ['POST /api/v1/agents', { handle: 'nul\0' }, 'handle'],
    ['POST /api/v1/agents', { handle: 'a'.repeat(65) }, 'handle'],
    ['POST /api/v1/agents', { handle: 'fine', role: 'boss' }, 'role'],
    ['POST /api/v1/agents', { handle: 'fine', parent: 'nobody' }, 'parent'],
    ['POST /api/v1/agents', [], 'body'],
    ['DELETE /api/v1/agents/a%00b', {}, 'handle'],
    ['POST /api/v1/turns', { waitSeconds: -1 }, 'waitSeconds'],
    ['POST /api/v1/turns', { waitSeconds: 301 }, 'waitSeconds'],
    ['POST /api/v1/turns', { waitSeconds: '5' }, 'waitSeconds'],
    ['POST /api/v1/turns/7/heartbeat', {}, 'id'],
    ['POST /api/v1/turns/TURN/complete', { reply: 7 }, 'reply'],
    ['POST /api/v1/turns/TURN/fail', {}, 'error'],
    ['POST /api/v1/topics/7/handoff', { to: 'other' }, 'id'],
    [handOffRoute, {}, 'to'],
    [handOffRoute, { to: 'nobody' }, 'to'],
    [handOffRoute, { to: 'linear' }, 'to'],
  ])('%s with %j is a 400 that names %s', async (route, body, field) => {
    const token = route.includes('/agents') ? adminToken : owner.token;
    expect(await problemOf(send(route, token, body))).toEqual(problem(400, new RegExp(`^${field}: `)));
  });

  test('a body that is not JSON is a 400, and one over 5 MiB a 413, and neither ends the turn', async () => {
    const complete = (body: unknown) => problemOf(send('POST /api/v1/turns/TURN/complete', owner.token, body));
    expect(await complete('{"reply":')).toEqual(problem(400, /JSON/));
    expect(await complete({ reply: 'x'.repeat(5 * 1024 * 1024) })).toEqual(problem(413, /^body: .*5 MiB/));
    expect(await owner.heartbeat(turn.id)).toEqual({ cancelled: false });
  });

  test('a path that cannot be decoded is a 400, and an unknown one a 404', async () => {
    expect(await problemOf(send('DELETE /api/v1/agents/%E0', adminToken))).toEqual(problem(400));
    expect(await problemOf(send('GET /api/v1/nothing', adminToken))).toEqual(problem(404, /GET \/api\/v1\/nothing/));
  });
});
