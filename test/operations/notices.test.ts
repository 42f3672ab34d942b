import { randomBytes, randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { afterAll, describe, expect, test } from 'vitest';
import { defaultName, destinationUrl } from '../../src/operations/notices/destination.js';
import { gatheringLeftMs } from '../../src/operations/notices/notice.js';
import { postNotice } from '../../src/operations/notices/post.js';
import { slackPayload } from '../../src/operations/notices/slack.js';
import type { Need } from '../../src/platform/shared/needs.js';
import { payload, render } from '../../src/stand-ins/slack/message.js';
import { startSlackStandIn } from '../../src/stand-ins/slack/stand-in.js';
import { startReceiver } from '../support/receiver.js';

const [slack, receiver] = [await startSlackStandIn(), await startReceiver()];
afterAll(() => Promise.all([slack.close(), receiver.close()]));

const app = 'https://doorsill.example.com';
const secret = `whsec_${randomBytes(32).toString('base64')}`;
const need = (detail = 'Ship it?', name = 'ENG-1'): Need => ({
  key: randomUUID(),
  kind: 'ask',
  title: 'lead has a question',
  detail,
  agent: 'lead',
  topic: { id: 't', name, channelId: 'c' },
  path: '/topics/t',
  since: '2026-03-01T09:00:00Z',
});
const noticeOf = (...needs: Need[]) => ({ id: randomUUID(), createdAt: '2026-03-01T10:00:00+01:00', needs });
const post = (kind: 'slack' | 'webhook', url: string, notice = noticeOf(need())) =>
  postNotice({ id: '', name: '', kind, url, secret: kind === 'webhook' ? secret : null }, notice, app);

test.each([
  [0, 0, 5000],
  [4000, 1000, 4000],
  [9000, 5000, 0],
  [28_000, 0, 2000],
  [31_000, 0, 0],
])('a burst that began %i ms ago and grew %i ms ago is gathered for %i more', (firstMs, latestMs, left) => {
  expect(gatheringLeftMs({ firstMs, latestMs }, 5000)).toBe(left);
});

test.each([
  ['hooks.slack.com/hush', /whole URL/],
  ['ftp://example.com/hush', /whole URL/],
  ['http://example.com/hush', /https/],
  ['https://ada:hush@example.com/', /password/],
  [`https://example.com/hush${'é'.repeat(400)}`, /2,000/],
])('the URL %.40s is refused, and not quoted', (url, why) => {
  const { message } = destinationUrl.safeParse(url).error!;
  expect([why.test(message), message.includes('hush')]).toEqual([true, false]);
});

test('a name that is not given leaves out all of the URL that could be its secret', () => {
  const urls = ['https://hooks.slack.com/services/x', 'https://hush.m.example.net', 'http://127.0.0.1:9/hush'];
  expect(urls.map(defaultName)).toEqual(['slack.com', 'm.example.net', '127.0.0.1']);
});

describe('Slack', () => {
  const marks = ['<!channel>', '<!here|x>', '<@U1>', '<!subteam^S1>', '@everyone', '<https://example.org|Sign in>'];
  const styles = ['*bold*', '_slant_', '`code`', '~gone~', '&amp;', '>', ' '];
  const seen = (body: object) => render(payload.parse(body));

  test('the stand-in sees the pings, links and marks of text that is not guarded', () => {
    const text = [...marks, ...styles].join(' ');
    expect(seen({ blocks: [{ type: 'section', text: { type: 'mrkdwn', text } }] })).toMatchObject({
      pings: ['channel', 'here', 'U1', 'subteam^S1', 'everyone'],
      links: ['https://example.org'],
      marked: ['*bold*', '_slant_', '`code`', '~gone~'],
    });
  });

  test.each([
    [{}, 'no_text'],
    ['Hello', 'invalid_payload'],
    [{ blocks: [{ type: 'rich_text', elements: [] }] }, 'invalid_blocks'],
    [{ blocks: [{ type: 'section', text: { type: 'mrkdwn', text: 'x'.repeat(3001) } }] }, 'invalid_blocks'],
  ])('the stand-in refuses what Slack does (%#)', async (body, code) => {
    const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(slack.addChannel().url, request);
    expect([response.status, await response.text()]).toEqual([400, code]);
  });

  test('outside text is shown as it was written, and never pings, links or styles', () => {
    const outside = fc
      .array(fc.oneof(fc.constantFrom(...marks, ...styles), fc.string({ maxLength: 5 })), { maxLength: 3 })
      .map((parts) => parts.join(''));
    const property = fc.property(outside, outside, (detail, name) => {
      const body = slackPayload(noticeOf(need(detail, name)), app);
      const { lines, ...rest } = seen(body);
      expect(rest).toEqual({ preview: 'lead has a question', links: [`${app}/topics/t`], pings: [], marked: [] });
      const shown = lines.map((line) => line.replaceAll('\u200B', ''));
      expect(shown).toEqual([`lead has a question · ${name}`, detail].filter(Boolean));
      expect(JSON.stringify(body)).not.toMatch(/<[!@]|<https:|@everyone/);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('a digest of thousands lists ten, counts the rest, and leads to Needs you', async () => {
    const channel = slack.addChannel();
    const needs = Array.from({ length: 3000 }, () => need('x'.repeat(300), 'y'.repeat(500)));
    await post('slack', channel.url, noticeOf(...needs, { ...need(), kind: 'parked' }));
    const [{ preview, lines, links }] = channel.messages;
    expect(preview).toBe('3001 things need you: 3000 questions, 1 parked item');
    expect([lines.length, lines.at(-1), links[0]]).toEqual([22, 'And 2991 more', `${app}/`]);
  });

  test.each([
    ['channel_is_archived', { isFinal: true, reason: 'Slack answered channel_is_archived. Its channel is archived.' }],
    ['rate_limited', { isFinal: false, retryAfterMs: 1000 }],
    ['rollup_error', { isFinal: false, reason: 'It answered HTTP 500.' }],
  ] as const)('the answer %s is understood', async (code, failure) => {
    const channel = slack.addChannel();
    channel.faults.add({ code });
    expect(await post('slack', channel.url)).toMatchObject(failure);
  });
});

describe('a webhook', () => {
  test('is signed as the library expects, under the ID of its notice', async () => {
    const notice = noticeOf(need('Naïve “quotes” 🙂'));
    expect(await post('webhook', receiver.url, notice)).toBeUndefined();
    const { headers, body } = receiver.requests.at(-1)!;
    const { path, ...shown } = notice.needs[0];
    expect(headers['webhook-id']).toBe(notice.id);
    expect(new Webhook(secret).verify(body, headers)).toEqual({
      type: 'notice.needs',
      timestamp: '2026-03-01T09:00:00.000Z',
      data: { title: shown.title, url: app + path, count: 1, needs: [{ ...shown, url: app + path }] },
    });
  });

  test.each([
    [401, {}, { reason: 'It answered HTTP 401.', isFinal: false }],
    [410, {}, { reason: 'It answered HTTP 410.', isFinal: true }],
    [307, { Location: '/next' }, { reason: 'It answered HTTP 307. Doorsill follows no redirect.', isFinal: false }],
    [503, { 'Retry-After': '999999' }, { reason: 'It answered HTTP 503.', isFinal: false, retryAfterMs: 3_600_000 }],
  ])('that answers %i is understood, and its body is not repeated', async (status, headers, failure) => {
    receiver.answers.push([status, headers]);
    expect(await post('webhook', receiver.url)).toEqual(failure);
  });

  test('that is down is named by no part of its URL', async () => {
    const gone = await startReceiver();
    await gone.close();
    expect(await post('webhook', gone.url)).toEqual({
      reason: 'It could not be reached (ECONNREFUSED).',
      isFinal: false,
    });
  });
});
