import { expect, test } from 'vitest';
import { judge, judgeUnswept } from './checker.js';
import { type Evidence, noEvidence, type Said } from './evidence.js';

const message = { id: 'm', type: 'message', message: { text: '[e0]' } };
const told = (id: string, notice: object) => ({ id, type: 'forge', notification: { subscriptionId: 's', ...notice } });
const turn = (id: string, ...items: object[]): object[] => [
  { offered: { id, topic: { id: 't' }, items } },
  { completed: id, status: 200 },
];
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
    ...noEvidence(),
    said: [
      { marker: '[e0]', kind: 'prompt', sessionId: 'a' },
      { marker: '[e1]', kind: 'comment' },
    ] as Partial<Said>[],
    exchanges: turn('1', message, ...items),
    sessions: [{ id: 'a', status: 'complete', links: ['Open in Doorsill'], timeline }],
    pulls: [{ ...now, checks: 'success', atFirst: { title: 'Old', headSha: 'old' }, accepted: ['title'] }],
    subscriptions: [{ ...now, id: 's', current: now, revision: 'r', deliveredRevision: 'r' }],
    confirmedWrites: ['[e1]'],
    storedWrites: ['[e1]'],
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

const handOff = { id: 'n', type: 'message', message: { author: 'doorsill', text: '@a handed this topic to you.' } };
const reminder = { id: 'n', type: 'message', message: { author: 'doorsill', text: 'A review is overdue.' } };

test.each([
  ['its author', 'lead', [], ['repeated']],
  ["the topic's next agent", 'foreman', [], []],
  ['its author, with a topic that had been handed off', 'lead', [handOff], []],
  ['its author, with a note of another kind', 'lead', [reminder], ['repeated']],
])('an answer that comes back to %s', (_whom, agent, notes, expected) => {
  const run = goodRun();
  const comment = { body: 'In answer to [e1], as lead', author: 'lead' };
  const [offer, end] = turn('2', ...notes, told('echo', { change: 'comment', comment }));
  run.exchanges.push({ ...offer, agent }, end!);
  expect(findings(run)).toEqual(expected);
});

test.each<[string, string, (run: Run) => unknown]>([
  ['a prompt with no answer in Linear', 'lost', (run) => run.sessions[0]!.timeline.pop()],
  ['a session with no link', 'lost', (run) => (run.sessions[0]!.links = [])],
  ['a confirmed write that is not there', 'lost', (run) => run.storedWrites.pop()],
  ['a wrong final state', 'lost', (run) => (run.subscriptions[0]!.current.state = 'open')],
  ['a stop with no answer', 'lost', inSession(stop)],
  ['a stop with two answers', 'repeated', inSession(stop, stopped, stopped)],
  ['a second first thought', 'repeated', inSession(entry('thought', 'Received.'))],
  ['a second answer', 'repeated', inSession(entry('response', 'Heard [e0]'))],
  ['a write that is stored twice', 'repeated', (run) => run.storedWrites.push('[e1]')],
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

const inTopic = { topic: { id: 't', name: 'ENG-1' }, items: [] };
const offer = (fields: object, at = 0) => ({ offered: { id: '3', ...inTopic, ...fields }, at });
const deferred = { turns: [{ id: '2', topicId: 't', state: 'cancelled', deferral: 'Quota' }] };
const deferral = (fields: object) => ({ ...deferred, deferrals: [{ turnId: '2', until: 10, ...fields }] });
const notice = (id: string) => ({ id, isSigned: true, askKeys: ['ask/1'] });
const note = { id: 'n', type: 'message', message: { author: 'doorsill', text: 'So far: [e0] [e2]' } };
const e2 = (fields: object) => ({ said: [{ marker: '[e2]', kind: 'message', ...fields }] });
const heard = turn('2', { id: 'e2', type: 'message', message: { text: '[e2]' } });
const thread = (...replies: string[]) => ({ threads: [{ marker: '[e2]', replies }] });
const own = (listener?: string) => ({ ownPulls: [{ topicAgent: 'lead', listener }] });

/** A good run, with more in each list. */
function runWith(more: Record<string, unknown[]>): Run {
  const run = goodRun();
  for (const [name, entries] of Object.entries(more)) (run[name as keyof Run] as unknown[]).push(...entries);
  return run;
}

test.each<[string, string, Record<string, unknown[]>]>([
  ['a pause that does not say what for', 'lost', { pauses: [{ isShown: false }] }],
  ['a deferral that does not say what for', 'lost', deferral({ isShown: false })],
  ['an attempt spent on a deferral', 'lost', { ...deferred, exchanges: [offer({ attempt: 2 })] }],
  ['work offered during its deferral', 'strayed', { ...deferral({}), exchanges: [offer({ previousTurnId: '2' }, 9)] }],
  [
    'work offered past its budget',
    'strayed',
    { budgets: [{ marker: '[e2]', raisedAt: 1 }], exchanges: [offer({ items: [note] })] },
  ],
  ['something that people still wait for', 'stuck', { awaited: ['a notice'] }],
  ['a pull request with no listener', 'lost', own()],
  ["a pull request that its topic's last agent hears of", 'strayed', own('hand-1')],
  ['a mention with no answer', 'lost', thread()],
  ['a mention with two answers', 'repeated', thread('Heard [e2]', 'Heard [e2]')],
  ['news after unsubscribing', 'strayed', { ...e2({ isHeard: 'never' }), exchanges: heard }],
  ['a note that nobody finished', 'stuck', { ...e2({}), exchanges: [offer({ items: [note] })] }],
  [
    'a steer that never reached the agent',
    'stuck',
    {
      ...e2({}),
      exchanges: [
        { ...heard[0], isJoining: true },
        { ...heard[1], heard: [] },
      ],
    },
  ],
  ['an ask in two notices', 'repeated', { notices: [notice('1'), notice('2')] }],
  ['a notice with a wrong signature', 'lost', { notices: [{ ...notice('1'), isSigned: false }] }],
  ['a sub-issue that was started twice', 'repeated', { subIssues: [{ sessions: 2 }] }],
  ['a sub-issue that was started early', 'strayed', { subIssues: [{ isEarly: true }] }],
  ['a forbidden try that worked', 'strayed', { tries: [{ isRefused: false }] }],
  ["a commit on another's branch", 'strayed', { refs: [{ author: 'a', owner: 'b' }] }],
  ['a confirmed push that is not there', 'lost', { pushes: [{ isThere: false }] }],
  ['a 500', 'answered 500', { errors: ['GET /'] }],
])('%s counts as %s', (_name, kind, more) => {
  expect(findings(runWith(more))).toEqual([kind]);
});

test.each<[string, Record<string, unknown[]>]>([
  ['a note that quotes one prompt and stands for another', { ...e2({}), exchanges: turn('2', note) }],
  [
    'an item offered again after its turn was cancelled',
    { turns: [{ id: '1', state: 'cancelled' }], exchanges: turn('2', message) },
  ],
  [
    'an earlier turn whose offer came late',
    {
      turns: ['0', '1'].map((id) => ({ id, startedAt: `2026-01-01T00:00:0${id}Z` })),
      exchanges: turn('0', message).slice(0, 1),
    },
  ],
  [
    'an attempt spent on an expired lease',
    { turns: [{ topicId: 't', state: 'expired' }], exchanges: [offer({ attempt: 2 })] },
  ],
  ['a deferral that a hand-off ended', deferral({ isShown: false, isInterrupted: true })],
  ['a notice that came twice under one ID', { notices: [notice('1'), notice('1')] }],
])('%s is no finding', (_name, more) => {
  expect(findings(runWith(more))).toEqual([]);
});

test('before any sweep, only what was answered 200 has to have arrived', () => {
  const lost = (run: Run) => judgeUnswept(run as unknown as Evidence).lost;
  expect(lost(runWith(e2({ isAccepted: false })))).toEqual([]);
  expect(lost(runWith(e2({ isAccepted: true })))).toEqual(['message [e2] was never heard']);
  const run = goodRun();
  run.subscriptions[0]!.current.title = 'Old';
  expect(lost(run)).toEqual(['#1: the title shown is Old, not New']);
});
