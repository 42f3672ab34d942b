import { expect, test } from 'vitest';
import { questionUpdate } from '../../src/conversations/ask.js';
import { isAboutToClose, nextMove } from '../../src/status/next-move.js';
import { fromStored, toStored } from '../../src/status/stored-update.js';
import * as say from '../../src/status/update.js';

const policy = { isMinimal: false, keepAlive: { untakenMs: 100, workingMs: 1000 }, spareMs: 0, whoMayAnswer: 'Ann.' };
const working = { agent: 'a', turnId: 't' };
const untaken = { agent: 'a', turnId: null };
const held = (isTold, more = {}) => ({
  ...untaken,
  wait: { kind: 'budget', reason: '', until: null, key: 'k', isTold, ...more },
});
const last = (phase, msAgo = 0, cause = 'c') => ({ cause, phase, msAgo });
const answer = say.turnAnswer('t', 'a', 'Done.');
const started = say.turnStarted('t', 'a', 1);
const question = questionUpdate('q', [{ text: 'Which?', options: [] }]);
const asking = { openAskIds: ['q'], shownAsk: question };
const merged = say.pullRequestNews('k', 'a/b#1', 'url', 'Merged');
const plan = say.planUpdate([{ content: 'Step', status: 'pending' }]);

function moveIn({ due = [], ...state }, changes) {
  const all = { last: null, work: null, openAskIds: [], shownAsk: null, ...state };
  const move = nextMove({ ...all, due: due.map((one) => ({ sentMsAgo: null, ...one })) }, { ...policy, ...changes });
  if ('waitMs' in move) return `wait ${move.waitMs}`;
  const [[verb, { kind, cause, isLast }]] = Object.entries(move);
  return [verb, kind, verb === 'queue' && cause.split('/')[0], isLast && 'last'].filter(Boolean).join(' ');
}

test.each([
  ['nothing is said where nothing has been', {}, {}, 'wait null'],
  ['updates go in order', { due: [say.acknowledgement, say.topicLink] }, {}, 'send received'],
  [
    'an acknowledgement that an answer overtook is skipped',
    { due: [{ ...say.acknowledgement, overtaken: true }] },
    {},
    'skip received',
  ],
  ['progress goes while its turn is open', { due: [started], work: working }, {}, 'send working'],
  ['and not after', { due: [started, answer] }, {}, 'skip working'],
  ['nor while the rate limit is low', { due: [started], work: working }, { spareMs: 5 }, 'skip working'],
  ['an answer goes while the rate limit is low', { due: [plan, answer] }, { spareMs: 5 }, 'send answer'],
  ['a plan waits ten seconds after the last', { due: [{ ...plan, sentMsAgo: 4000 }] }, {}, 'wait 6000'],
  [
    'a failing link does not hold back an answer',
    { due: [{ ...say.topicLink, hasFailed: true }, answer] },
    {},
    'send answer',
  ],
  ['but is tried when nothing else is due', { due: [{ ...say.topicLink, hasFailed: true }] }, {}, 'send link'],
  ['a question goes while its ask is open', { due: [question], openAskIds: ['q'] }, {}, 'send question'],
  ['and not after', { due: [question] }, {}, 'skip question'],
  ['an answer waits behind an open question', { due: [answer], ...asking, last: last('asking') }, {}, 'wait null'],
  [
    'a question is put again after words that did not answer it',
    { ...asking, last: last('prompted') },
    {},
    'queue question again',
  ],
  ['news leaves open an origin that has work', { due: [merged], work: working }, {}, 'send pull_request'],
  ['and closes one that has none', { due: [merged] }, {}, 'send pull_request last'],
  ['an origin with no work is closed', { last: last('active') }, {}, 'queue answer closed'],
  ['also if its last update may not have arrived', { last: last('unsure') }, {}, 'queue answer closed'],
  ['once', { last: last('closed') }, {}, 'wait null'],
  ['a closed origin with work is opened again', { last: last('closed'), work: untaken }, {}, 'queue progress resumed'],
  ['work that nobody takes is told of soon', { last: last('active', 40), work: untaken }, {}, 'wait 60'],
  ['and then seldom', { last: last('active', 40, 'quiet/1'), work: untaken }, {}, 'wait 960'],
  ['a long turn keeps its origin alive', { last: last('active', 1000), work: working }, {}, 'queue progress quiet'],
  ['unless that never goes stale', { last: last('active', 1000), work: working }, { keepAlive: null }, 'wait null'],
  ['a wait closes the origin', { last: last('active'), work: held(false) }, {}, 'queue waiting wait'],
  ['and is told even after an answer', { last: last('closed'), work: held(false) }, {}, 'queue waiting wait'],
  ['but only once', { last: last('closed', 1e9), work: held(true) }, {}, 'wait null'],
  ['unless someone writes', { last: last('prompted'), work: held(true) }, {}, 'queue waiting wait'],
  ['a wait that is over is not told', { due: [{ kind: 'waiting' }], work: untaken }, {}, 'skip waiting'],
  [
    'a trial turn is not told',
    { due: [started], last: last('closed'), work: { ...held(true, { isOnTrial: true }), turnId: 't' } },
    {},
    'skip working',
  ],
  [
    'except to an origin that never heard of the wait',
    { due: [started], last: last('active'), work: { ...held(false, { isOnTrial: true }), turnId: 't' } },
    {},
    'send working',
  ],
  [
    'a back-off leaves the origin open',
    { last: last('active'), work: held(false, { kind: 'retry' }) },
    {},
    'queue progress wait',
  ],
  ['and keeps it alive', { last: last('active', 400), work: held(true, { kind: 'retry' }) }, {}, 'wait 600'],
  ['news leaves a waiting origin closed', { due: [merged], work: held(true) }, {}, 'send pull_request last'],
  ['a minimal origin gets no answer', { due: [answer] }, { isMinimal: true }, 'skip answer'],
  ['but gets an error', { due: [say.deliveryError('k', 'Why.')] }, { isMinimal: true }, 'send error'],
  ['and is closed at once', { last: last('active'), work: working }, { isMinimal: true }, 'queue answer closed'],
])('%s', (_rule, state, changes, move) => {
  expect(moveIn(state, changes)).toBe(move);
});

test.each([
  [say.acknowledgement, 'thought'],
  [{ cause: 'quiet/1', kind: 'progress', body: '' }, 'thought'],
  [started, 'action'],
  [plan, 'plan'],
  [question, 'elicitation'],
  [merged, 'news'],
  [say.capReached('k'), 'news'],
  [answer, 'response'],
  [{ cause: 'wait/1', kind: 'waiting', body: '' }, 'response'],
  [say.workStopped('k'), 'response'],
  [say.deliveryError('k', 'Why.'), 'error'],
  [say.topicLink, 'link'],
  [say.workStarted, 'start_issue'],
  [say.promptMark('k'), 'prompt'],
])('update %# is stored as the first release would, and read back whole', (update, kind) => {
  expect(toStored(update).kind).toBe(kind);
  expect(fromStored(toStored(update))).toEqual({ detail: {}, ...update });
});

test.each([
  ['an agent works', { work: working, due: [started, merged] }, false],
  ['work has not been taken', { work: untaken }, false],
  ['an epic runs', { epic: 'Two of three are done.' }, false],
  ['nothing is left to do', {}, true],
  ['a reply is due', { work: working, due: [answer] }, true],
  ['the news of a stop is due', { work: untaken, due: [say.workStopped('k')] }, true],
  ['an error is due', { work: untaken, due: [say.deliveryError('k', 'No agent.')] }, true],
  ['an open ask is due', { work: working, due: [question], openAskIds: ['q'] }, true],
  ['an ask that has been answered is due', { work: working, due: [question] }, false],
  ['work waits for a budget', { work: held(false) }, true],
  ['work backs off', { work: held(false, { kind: 'retry' }) }, false],
  ['work is on trial, and its wait was never told', { work: held(false, { isOnTrial: true }) }, false],
  ['the news of a wait that has ended is due', { work: working, due: [{ kind: 'waiting' }] }, false],
])('whether an origin is about to close when %s', (_, state, isClosing) => {
  expect(isAboutToClose({ due: [], last: null, work: null, openAskIds: [], shownAsk: null, ...state })).toBe(isClosing);
});
