import { expect, test } from 'vitest';
import { judge } from './checker.js';
import type { Evidence } from './evidence.js';

const message = { id: 'm', type: 'message', message: { text: '[e0]' } };
const told = (id: string, notice: object) => ({ id, type: 'forge', notification: { subscriptionId: 's', ...notice } });
const turn = (id: string, ...items: object[]): object[] => [{ offered: { id, items } }, { completed: id, status: 200 }];
const entry = (type: string, body: string, signal?: string) => ({ content: { type, body }, signal });

const news = {
  head: { change: 'update', update: { headSha: 'new' } },
  title: { change: 'update', update: { title: 'New' } },
  state: { change: 'state', state: 'closed' },
  checks: { change: 'checks', checks: { headSha: 'new', state: 'success' } },
  comment: { change: 'comment', comment: { body: '[e1]' } },
};

/** A run in which all went well, with only the fields that the checker reads. */
function goodRun(untold?: string) {
  const now = { repo: 'acme/app', number: 1, state: 'closed', title: 'New', headSha: 'new' };
  const items = Object.entries(news).flatMap(([id, notice]) => (id === untold ? [] : [told(id, notice)]));
  const timeline = [entry('thought', 'Received.'), entry('response', 'Heard [e0]')];
  return {
    said: [
      { marker: '[e0]', kind: 'prompt', sessionId: 'a' },
      { marker: '[e1]', kind: 'comment' },
    ],
    exchanges: turn('1', message, ...items),
    sessions: [{ id: 'a', status: 'complete', links: 1, timeline }],
    pulls: [{ ...now, checks: 'success', atFirst: { title: 'Old', headSha: 'old' } }],
    subscriptions: [{ ...now, id: 's', current: now, revision: 'r', deliveredRevision: 'r' }],
    writes: { confirmed: ['[e1]'], stored: ['[e1]'] },
    parked: [] as string[],
    rivalsTopics: [] as string[],
  };
}

type Run = ReturnType<typeof goodRun>;
const findings = (run: Run) =>
  Object.entries(judge(run as unknown as Evidence)).flatMap(([kind, lines]) => lines.map(() => kind));
const inSession =
  (...entries: ReturnType<typeof entry>[]) =>
  (run: Run) =>
    run.sessions[0]!.timeline.push(...entries);
const [stop, stopped] = [entry('prompt', '', 'stop'), entry('response', 'Stopped.')];

test('a run in which all went well is clean', () => {
  expect(findings(goodRun())).toEqual([]);
});

test.each(Object.keys(news))('a %s that was never told is lost', (name) => {
  expect(findings(goodRun(name))).toEqual(['lost']);
});

test.each(Object.entries(news))('a %s that was told twice is repeated', (_name, notice) => {
  const run = goodRun();
  run.exchanges.push(...turn('2', told('again', notice)));
  expect(findings(run)).toEqual(['repeated']);
});

test.each<[string, string, (run: Run) => unknown]>([
  ['a prompt with no answer in Linear', 'lost', (run) => run.sessions[0]!.timeline.pop()],
  ['a session with no link', 'lost', (run) => (run.sessions[0]!.links = 0)],
  ['a confirmed write that is not there', 'lost', (run) => run.writes.stored.pop()],
  ['a wrong final state', 'lost', (run) => (run.subscriptions[0]!.current.state = 'open')],
  ['a stop with no answer', 'lost', inSession(stop)],
  ['a stop with two answers', 'repeated', inSession(stop, stopped, stopped)],
  ['a second first thought', 'repeated', inSession(entry('thought', 'Received.'))],
  ['a second answer', 'repeated', inSession(entry('response', 'Heard [e0]'))],
  ['a write that is stored twice', 'repeated', (run) => run.writes.stored.push('[e1]')],
  ['an item offered after its turn completed', 'repeated', (run) => run.exchanges.push(...turn('2', message))],
  ['a session left active', 'stuck', (run) => (run.sessions[0]!.status = 'active')],
  ['a parked prompt', 'stuck', inSession(entry('error', 'Parked.'))],
  ['any parked item', 'stuck', (run) => run.parked.push('[e1]')],
  ['a topic that the rival can see', 'strayed', (run) => run.rivalsTopics.push('ENG-1')],
  ['a subscription left behind', 'stuck', (run) => (run.subscriptions[0]!.deliveredRevision = 'q')],
  [
    'a parked notification that a catch-up covers',
    'stuck',
    (run) => run.exchanges.push(turn('2', told('x', { change: 'update' }))[0]!),
  ],
])('%s counts as %s', (_name, kind, spoil) => {
  const run = goodRun();
  spoil(run);
  expect(findings(run)).toEqual([kind]);
});
