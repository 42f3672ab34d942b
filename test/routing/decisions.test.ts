import { describe, expect, test } from 'vitest';
import {
  graceMs,
  identify,
  inDeliveryOrder,
  mustWait,
  placesByIssue,
  sessionsInDoubt,
} from '../../src/routing/lost-work.js';
import { readReply } from '../../src/routing/reply.js';
import { chooseResponder } from '../../src/routing/responder.js';
import { decideStop } from '../../src/routing/stop.js';

test.each([
  ['after the newest prompt cancels', 20, 10, null, 20, true],
  ['at the same instant cancels', 10, 10, null, 10, true],
  ['before the newest prompt cancels nothing', 5, 10, null, 5, false],
  ['before any prompt has come cancels', 5, null, null, 5, true],
  ['never moves the last one back', 5, 1, 8, 8, true],
  ['made in Doorsill happens now', undefined, 10, null, 100, true],
  ['made in Doorsill covers a prompt from a clock that is ahead', undefined, 150, null, 150, true],
])('a stop %s', (_rule, at, newestPromptAt, earlierStopAt, stoppedAt, cancels) => {
  expect(decideStop({ at, now: 100, newestPromptAt, earlierStopAt })).toEqual({ stoppedAt, cancels });
});

describe('an issue', () => {
  const rule = (kind, id) => ({ id, kind, name: id, linearIds: [id], to: `by-${id}` });
  const rules = [rule('team', 'eng'), rule('project', 'shop'), rule('label', 'bug'), rule('label', 'ui')];
  const facts = (given) => ({ facts: { label: [], project: [], team: [], ...given } });
  const owner = { handle: 'peer', manager: 'boss' };

  test.each([
    ["goes to its owner's Manager before any rule", { owner }, facts({ label: ['bug'] }), 'boss', 'home'],
    ['goes by label before project', {}, facts({ label: ['ui'], project: ['shop'] }), 'by-ui', 'home'],
    ['goes by project before team', {}, facts({ project: ['shop'], team: ['eng'] }), 'by-shop', 'home'],
    ['goes by the older of two labels', {}, facts({ label: ['ui', 'bug'] }), 'by-bug', 'home'],
    ['goes to the supervisor with no match', {}, facts({ team: ['ops'] }), 'top', 'routing'],
    ['goes to the supervisor if it was not read', {}, undefined, 'top', 'routing'],
  ])('%s', (_rule, more, lookup, agent, channel) => {
    const responder = chooseResponder({ rules, supervisor: 'top', ...more }, lookup);
    expect([responder.agent, responder.channel, Boolean(responder.isGuess)]).toEqual([agent, channel, false]);
  });

  test('that could not be read goes to the supervisor as a guess', () => {
    expect(chooseResponder({ rules, supervisor: 'top' }, { failure: 'Down.' })).toMatchObject({ isGuess: true });
  });

  test('is refused while there is no agent', () => {
    expect(() => chooseResponder({ rules: [] })).toThrow('No agent is registered');
  });
});

const forInbox = (answer) => ({ answer, isForInbox: true });
const granted = { answer: 'allow', isForInbox: false };

test.each([
  ['anyone answers a question', false, 'bob', 'Yes', {}, forInbox('allow')],
  ['words answer a question', false, 'bob', 'Perhaps', {}, forInbox('Perhaps')],
  ['the creator grants a permission', true, 'ann', ' yes ', {}, granted],
  ["the creator's other words grant nothing", true, 'ann', 'Why?', {}, forInbox('Why?')],
  ['someone else does not answer a permission', true, 'bob', 'Yes', {}, undefined],
  ['nor does an unknown author where there is no creator', true, null, 'Yes', { creatorId: null }, undefined],
  ['a member stands in for no creator', true, 'bob', 'Yes', { creatorId: null, grantsFor: [null] }, granted],
  ['in a thread, the mention is no part of it', true, 'ann', '@app Yes', { thread: {} }, granted],
])('as a reply, %s', (_rule, permission, authorId, text, { thread, ...rights }, reply) => {
  const ask = { permission, questions: [{ text: 'Run it?', options: [{ value: 'allow', label: 'Yes' }] }] };
  const event = { thread, prompt: { authorId, text } };
  expect(readReply(ask, event, { creatorId: 'ann', grantsFor: [], ...rights })).toEqual(reply);
});

describe('lost work', () => {
  const time = (seconds) => new Date(seconds * 1000).toISOString();
  const issue = { id: 'i', identifier: 'ENG-1' };
  const prompt = (key, seconds) => ({ issue, prompt: { key, role: 'follow-up', writtenAt: time(seconds) } });
  const stop = (key, seconds) => ({ issue, key, at: time(seconds) });
  const found = {
    stops: [stop('seen', 15), stop('a', 21), stop('b', 22)],
    sessionEvents: [prompt('second', 13), prompt('first', 12), prompt('old', 9)],
    commentEvents: [prompt('comment', 11)],
    delegations: [{ issue, at: time(30) }],
    failures: [],
  };
  const window = { floor: new Date(10_000), changedSince: new Date(20_000) };
  const order = (given) => inDeliveryOrder(given, window).map((one) => identify(one).deliveryId.slice(10));

  test('goes as stops from the latest, prompts as written, then delegations', () => {
    expect(order(found)).toEqual([
      'undelegation/b',
      'undelegation/a',
      'first',
      'second',
      'comment',
      'delegation/i-30000',
    ]);
  });

  test('keeps its order within each issue, and within each session that has none', () => {
    const [other, alone] = [{ id: 'j' }, (sessionId) => ({ prompt: { issue: null, sessionId } })];
    const lost = [
      { stop: stop('a', 1) },
      { delegation: { issue: other } },
      alone('s'),
      { prompt: prompt('b', 2) },
      alone('t'),
      alone('s'),
    ];
    expect(placesByIssue(lost)).toEqual([[0, 3], [1], [2, 5], [4]]);
  });

  test('has no delegations if the sessions could not be listed', () => {
    expect(order({ ...found, failures: [{ what: 'sessions' }] }).at(-1)).toBe('comment');
  });

  test.each([
    [31_000, 2000],
    [40_000, 0],
    [0, 3000],
  ])('at %i ms waits %i ms for its webhook', (now, wait) => {
    expect(graceMs(inDeliveryOrder(found, window), now)).toBe(wait);
  });

  function mayBeHeld(sessionId, commentId?) {
    const event = prompt('a', 1);
    return { prompt: { ...event, mayBeHeld: true, sessionId, prompt: { ...event.prompt, commentId } } };
  }

  test.each([
    [{ stop: stop('a', 1) }, ['ENG-1'], false],
    [{ prompt: prompt('a', 1) }, ['ENG-2'], false],
    [{ prompt: prompt('a', 1) }, ['ENG-1'], true],
    [{ prompt: { ...prompt('a', 1), mayBeHeld: true } }, [], true],
    [mayBeHeld('closing', 'comment'), [], false],
    [mayBeHeld('closing'), [], true],
    [mayBeHeld('working', 'comment'), [], true],
    [{ delegation: { issue } }, ['ENG-1'], true],
  ])('%j, with deliveries running for %j, waits: %s', (lost, underWay, waits) => {
    expect(mustWait(lost, new Set(underWay), new Set(['closing']))).toBe(waits);
  });

  test("a session's state is read only if a prompt's recovery turns on it", () => {
    const lost = [
      { stop: stop('a', 1) },
      { prompt: prompt('a', 1) },
      mayBeHeld('held'),
      mayBeHeld('active', 'comment'),
    ];
    expect(sessionsInDoubt(lost, new Set(['ENG-2']))).toEqual(['active']);
    expect(sessionsInDoubt(lost, new Set(['ENG-1']))).toEqual([]);
  });
});
