import { once } from 'node:events';
import { type ClientRequest, request } from 'node:http';
import { createHmac, randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { idleDeployment } from '../support/use-deployment.js';

// A refusal that needed more memory than this would end the server.
const doorsill = await idleDeployment({ NODE_OPTIONS: '--max-old-space-size=128' });
await doorsill.start('serve');
const { url, github, linear } = doorsill;
const agent = await doorsill.addAgent();

const hmac = (secret: string, body: string) => createHmac('sha256', secret).update(body).digest('hex');
const bearer = () => ({ Authorization: `Bearer ${agent.token}` });
const endpoints: Record<string, (body: string) => Record<string, string>> = {
  '/webhooks': (body) => ({
    'Linear-Delivery': randomUUID(),
    'Linear-Signature': hmac(linear.credentials.webhookSecret, body),
  }),
  '/webhooks/github': (body) => ({
    'X-GitHub-Delivery': randomUUID(),
    'X-GitHub-Event': 'issues',
    'X-Hub-Signature-256': `sha256=${hmac(github.credentials.webhookSecret, body)}`,
  }),
  '/api/v1/tools/ask': bearer,
  '/mcp': bearer,
};

async function post(endpoint: string, body: string, headers = {}): Promise<string> {
  const response = await fetch(url + endpoint, {
    method: 'POST',
    body,
    headers: { ...endpoints[endpoint]!(body), ...headers },
  });
  return `${response.status} ${await response.text()}`;
}

describe.each(Object.keys(endpoints))('%s', (endpoint) => {
  test.each(
    [
      ['a body over 5 MiB', `"${'x'.repeat(5 * 2 ** 20)}"`, /^413 .*limit of 5 MiB/],
      ['two million levels', '['.repeat(2e6) + ']'.repeat(2e6), /^400 .*limit of 64 levels/],
      ['a million values', `[${'{},'.repeat(1e6)}{}]`, /^400 .*limit of 100000 values/],
      [
        'a string of quotes that never ends',
        `{"id":1234567890123456789,"a":"${'\\"'.repeat(2e6)}`,
        /^400 .*Unterminated string/,
      ],
    ].map(([name, body, refusal]) => ({ name, body: () => body as string, refusal })),
  )('refuses $name', async ({ body, refusal }) => {
    expect(await post(endpoint, body())).toMatch(refusal!);
  });

  test('refuses headers over 16 KiB', async () => {
    expect(await post(endpoint, '{}', { Padding: 'x'.repeat(17_000) })).toMatch(/^431/);
  });
});

test('the most faults that fit within the limits get a short refusal', async () => {
  const wrong = Array.from({ length: 99_000 }, () => 0);
  const issue = { action: 'opened', repository: { id: 1, full_name: 'acme/shop' }, issue: { labels: wrong } };
  expect(await post('/webhooks/github', JSON.stringify(issue))).toMatch(/^400 .{1,1000}$/);
  expect(await post('/api/v1/tools/ask', JSON.stringify({ questions: wrong }))).toMatch(/^400 .{1,1000}$/);
});

test('large webhooks that crowd an endpoint are refused, and small ones still pass', async () => {
  const headers = { 'Content-Length': 5_000_000, Expect: '100-continue' };
  const crowd = Array.from({ length: 16 }, () =>
    request(`${url}/webhooks/github`, { method: 'POST', headers }).on('error', () => {}),
  );
  onTestFinished(() => crowd.forEach((one) => one.destroy()));
  await Promise.all(crowd.map((one) => once(one, 'continue')));

  expect(await post('/webhooks/github', ' '.repeat(200_000))).toMatch(/^503 .*Too many webhooks.*16 more/);
  expect(await github.deliver(github.ping()[0]!)).toMatchObject({ status: 200 });
});

test('an endpoint that holds 1,000 webhooks refuses the next until one leaves, and the other endpoint does not', async () => {
  const headers = { 'Content-Length': 1000, Expect: '100-continue' };
  const crowd: ClientRequest[] = [];
  onTestFinished(() => crowd.forEach((one) => one.destroy()));
  while (crowd.length < 1000) {
    // In waves that fit the listening socket's backlog.
    const wave = Array.from({ length: 250 }, () =>
      request(`${url}/webhooks`, { method: 'POST', headers }).on('error', () => {}),
    );
    crowd.push(...wave);
    await Promise.all(wave.map((one) => once(one, 'continue')));
  }

  expect(await post('/webhooks', '{}')).toMatch(/^503 .*The limit is 1000/);
  expect(await github.deliver(github.ping()[0]!)).toMatchObject({ status: 200 });
  crowd[0]!.destroy();
  await expect.poll(() => post('/webhooks', '{}')).toMatch(/^400/);
});

test("a caller's requests to the API and to MCP count against one limit", async () => {
  const headers = { Authorization: `Bearer ${(await doorsill.addAgent()).token}` };
  const left = [];
  for (const path of ['/api/v1/me', '/mcp', '/api/v1/me']) {
    left.push((await fetch(url + path, { headers })).headers.get('X-RateLimit-Remaining'));
  }
  expect(left).toEqual(['11999', '11998', '11997']);
});

test('a caller with 100 streams open is refused another until one closes, and no other caller is', async () => {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const [busy, other] = await Promise.all(['busy', 'other'].map((handle) => doorsill.admin.addUser({ handle })));
  const open = ({ token } = busy!) =>
    fetch(`${url}/api/v1/changes`, { headers: { Authorization: `Bearer ${token}` }, signal: leaving.signal });

  const streams = await Promise.all(Array.from({ length: 101 }, () => open()));
  const refusals = streams.filter(({ ok }) => !ok).map((refusal) => refusal.json());
  expect(await Promise.all(refusals)).toMatchObject([
    { status: 429, detail: expect.stringContaining('limit of 100 open streams') },
  ]);
  expect((await open(other)).status).toBe(200);

  await streams.find(({ ok }) => ok)!.body!.cancel();
  await expect.poll(async () => (await open()).status).toBe(200);
});
