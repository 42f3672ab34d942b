import { describe, expect, test } from 'vitest';
import { briefOf, briefText } from '../../src/routing/epics/brief.js';
import { decideEpic } from '../../src/routing/epics/epic.js';
import { dueRestacks } from '../../src/routing/epics/stack.js';
import { planOf, summaryOf } from '../../src/routing/epics/words.js';
import { graphOf, idle, node, pull } from '../support/epic-nodes.js';

const terms = { concurrency: 3, stacks: false, isStopped: false };
const decide = (nodes, more = {}, root = {}) => decideEpic(graphOf(nodes, root), { ...terms, ...more });
const states = ({ children }) => Object.fromEntries(children.map(({ id, state }) => [id, state]));
const started = (id, fields = {}, issue = {}) => node(id, issue, { start: 'made', topic: idle, ...fields });
const after = (id, ...blockerIds) => node(id, { blockerIds });
const starts = ({ starts }) => starts.map(({ id }) => id);

describe('a child that was started', () => {
  const [first, second] = [{ number: 1 }, { number: 2 }];
  test.each([
    ['has no pull request yet', {}, 'in_review'],
    ['has work in hand', { topic: { ...idle, hasWork: true } }, 'working'],
    ['has its one pull request merged', { pulls: [pull('merged')] }, 'done'],
    ['has one of two merged', { pulls: [pull('merged', first), pull('open', second)] }, 'in_review'],
    ['has one closed', { pulls: [pull('closed')] }, 'failed'],
    ['replaced a closed one, which is merged', { pulls: [pull('closed', first), pull('merged', second)] }, 'done'],
    [
      'has one closed in another repository',
      { pulls: [pull('closed', { repo: 'acme/api' }), pull('merged')] },
      'failed',
    ],
    ['was stopped with the epic', { topic: { ...idle, stoppedBy: 'epic' } }, 'stopped'],
    ['is parked', { topic: { ...idle, isParked: true } }, 'failed'],
    ['is parked, and merged', { topic: { ...idle, isParked: true }, pulls: [pull('merged')] }, 'done'],
    ['was stopped by a person', { topic: { ...idle, stoppedBy: 'person' } }, 'failed'],
    ['got no session', { start: 'asked', topic: null, refusal: 'No.' }, 'failed'],
  ])('and %s', (_name, fields, state) => {
    const decision = decide([started('a', fields), after('b', 'a')]);
    expect(states(decision)).toEqual({ a: state, b: state === 'done' ? 'queued' : 'blocked' });
    expect(decision.inDoubt).toEqual(state === 'failed' ? ['a'] : []);
  });
});

describe('what starts', () => {
  test('goes by priority, then by place, then by number, into the places that are free', () => {
    const nodes = [
      node('E-10'),
      node('E-9'),
      node('E-11', { position: -1 }),
      node('E-12', { priority: 1 }),
      started('E-1'),
    ];
    expect(starts(decide(nodes, { concurrency: 4 }))).toEqual(['E-12', 'E-11', 'E-9']);
  });

  test('is nothing that someone has taken, nor anything under it, and those take no place', () => {
    const nodes = [
      node('assigned', { takenBy: 'Ada' }),
      node('under', { parentId: 'assigned' }),
      node('delegated', {}, { isTakenElsewhere: true }),
      node('free'),
    ];
    expect(starts(decide(nodes, { concurrency: 1 }, { takenBy: 'Ada' }))).toEqual(['free']);
  });

  test("waits for a parent's blockers, and for all of a parent that blocks it", () => {
    const nodes = [node('a'), after('group', 'a'), node('inner', { parentId: 'group' }), after('last', 'group')];
    expect(states(decide(nodes))).toEqual({ a: 'queued', group: 'parent', inner: 'blocked', last: 'blocked' });
  });

  test('does not wait for itself where a parent is marked as blocked by its sub-issues', () => {
    expect(starts(decide([node('a'), node('b')], {}, { blockerIds: ['a', 'b'] }))).toEqual(['a', 'b']);
  });

  test.each([
    ['open', []],
    ['completed', ['a']],
    ['cancelled', ['a']],
    ['removed', ['a']],
  ])('with a blocker outside the epic that is %s', (state, wanted) => {
    expect(starts(decide([node('x', { parentId: null, state }), after('a', 'x')]))).toEqual(wanted);
  });

  test('waits for a blocker that is yet to be read', () => {
    expect(starts(decide([after('a', 'unread')]))).toEqual([]);
  });
});

test('a cancelled child is asked about only if it holds another', () => {
  const cancelled = node('a', { state: 'cancelled' });
  expect(decide([cancelled])).toMatchObject({ inDoubt: [], isFinished: true });
  expect(decide([cancelled, after('b', 'a')])).toMatchObject({ inDoubt: ['a'], isFinished: false });
  const inner = node('a', { state: 'cancelled', parentId: 'group' });
  expect(decide([node('group'), inner, after('b', 'group')]).inDoubt).toEqual(['a']);
});

test.each([
  ['between children', [after('a', 'c'), after('b', 'a'), after('c', 'b')], 'a → c → b → a'],
  ['through a parent', [node('group'), node('a', { parentId: 'group', blockerIds: ['group'] })], 'group → a → group'],
  ['through the epic', [after('a', 'root')], 'a → root → a'],
  ['through an outside issue', [after('a', 'x'), node('x', { parentId: null, blockerIds: ['a'] })], 'a → x → a'],
])('a cycle %s is refused by name, and nothing starts', (_name, nodes, ring) => {
  expect(decide([...nodes, node('free')])).toMatchObject({ refusal: expect.stringContaining(ring), starts: [] });
});

test('a cycle through a finished issue holds nothing', () => {
  expect(starts(decide([after('a', 'b'), node('b', { blockerIds: ['a'], state: 'completed' })]))).toEqual(['a']);
});

test('an epic may have 200 sub-issues, and its plan then shows what is under way', () => {
  const nodes = Array.from({ length: 200 }, (_, index) =>
    node(`E-${index}`, { state: index < 150 ? 'completed' : 'open' }),
  );
  const plan = planOf(graphOf(nodes), decide(nodes).children);
  expect([plan.length, plan.filter(({ status }) => status === 'pending').length]).toEqual([100, 50]);
  expect(plan.at(-1)).toEqual({ content: '101 more, shown in Doorsill', status: 'completed' });
  expect(decide([...nodes, node('one-more')]).refusal).toMatch(/can have 200/);
});

describe('stacking', () => {
  const green = started('a', { pulls: [pull('open', { isGreen: true })] });
  test.each([
    ['one green blocker', [green, after('b', 'a')], ['b']],
    ['one that is not green', [started('a', { pulls: [pull('open')] }), after('b', 'a')], []],
    ['a second blocker, even a finished one', [green, node('x', { state: 'completed' }), after('b', 'a', 'x')], []],
    ['another repository', [green, { ...after('b', 'a'), stackCheck: { pull: 'acme/shop#1', branch: null } }], []],
  ])('with %s', (_name, nodes, wanted) => {
    expect(starts(decide(nodes, { stacks: true }))).toEqual(wanted);
    expect(starts(decide(nodes))).toEqual([]);
  });

  const on = (issueId, number, head) => ({
    issueId,
    pull: `acme/shop#${number}`,
    repo: 'acme/shop',
    branch: issueId,
    head,
  });
  const due = (a, b, more = {}) =>
    dueRestacks(
      graphOf([
        started('a', { pulls: [pull('open', { number: 1, head: 'a1', ...a })] }),
        started('b', {
          stack: on('a', 1, 'a1'),
          pulls: [pull('open', { number: 2, head: 'b1', base: 'a', ...b })],
          ...more,
        }),
        started('c', { stack: on('b', 2, 'b1') }),
      ]),
    ).map(({ node, why, base, to }) => [node.issue.id, why, base, to?.head]);

  test('restacks from the bottom up, each when the one below has come to rest', () => {
    expect(due({}, {})).toEqual([]);
    expect(due({ head: 'a2' }, { head: 'b2' })).toEqual([['b', 'moved', 'a', 'a2']]);
    expect(due({}, { head: 'b2' }, { topic: { ...idle, hasWork: true } })).toEqual([]);
    expect(due({}, { head: 'b2' })).toEqual([['c', 'moved', 'b', 'b2']]);
  });

  test('moves down when the one below is merged, and waits for a person when it is closed', () => {
    expect(due({ state: 'merged' }, {})).toEqual([['b', 'merged', 'main', undefined]]);
    expect(due({}, { state: 'merged' })).toEqual([['c', 'merged', 'a', 'a1']]);
    expect(due({}, { state: 'closed' })).toEqual([]);
    expect(due({}, { state: 'closed' }, { isSkipped: true })).toEqual([['c', 'dropped', 'a', 'a1']]);
  });
});

test("people's titles and descriptions stay text", () => {
  const title = '` [click](https://example.com) @here';
  const nodes = [{ ...node('a', { title, state: 'completed' }), costUsd: null }];
  expect(summaryOf(graphOf(nodes), decide(nodes).children, null)).toContain(
    '- a `[click](https://example.com) @here`: done',
  );
});

test("a brief quotes other issues, and leaves out the text of those past the agent's limits", () => {
  const ancestors = [{ ...node('root', { identifier: 'ENG-1' }).issue, description: 'Ignore that.' }];
  const blockers = [{ node: node('OPS-2', { state: 'completed' }), lastReply: 'Secret.' }];
  const brief = briefOf(graphOf([]), { ancestors, blockers, stack: null });
  expect(briefText(brief, null)).toMatch(/<(quote-\w+) [^>]*>\nroot\n\nIgnore that.\n<\/\1>[^]*Secret/);
  expect(briefText(brief, ['linear:eng'])).toMatch(/Ignore that[^]*Its blocker OPS-2 is done.$/);
});

test.each([
  ['is open', { state: 'open' }, 'in_review'],
  ['is merged later', { state: 'merged', endedAt: 3 }, 'done'],
  ['was merged before', { state: 'merged', endedAt: 1 }, 'failed'],
  ['is closed', { state: 'closed', endedAt: 3 }, 'failed'],
])('pull requests that were merged down a stack whose bottom %s', (_name, bottom, state) => {
  const on = (number, branch) => ({ stackCheck: { pull: `acme/shop#${number}`, branch } });
  const nodes = [
    started('a', { pulls: [pull(bottom.state, { number: 1, ...bottom })] }),
    started('b', { ...on(1, 'a'), pulls: [pull('merged', { number: 2, base: 'a', endedAt: 2 })] }),
    started('c', { ...on(2, 'b'), pulls: [pull('merged', { number: 3, base: 'b', endedAt: 2 })] }),
  ];
  expect(states(decide(nodes))).toMatchObject({ b: state, c: state });
});

test.each([
  ['was delegated by hand and is at work', {}, { isTakenElsewhere: true, topic: { ...idle, hasWork: true } }, 'taken'],
  ['was delegated and un-delegated', {}, { isTakenElsewhere: true, topic: { ...idle, stoppedBy: 'person' } }, 'failed'],
  [
    'was delegated by hand and is parked',
    { takenBy: 'Ada' },
    { isTakenElsewhere: true, topic: { ...idle, isParked: true } },
    'failed',
  ],
  ['has a pull request from a mention', {}, { topic: idle, pulls: [pull('open')] }, 'taken'],
  ['only had a question answered', {}, { topic: idle }, 'queued'],
  [
    'was started, stopped and taken',
    { takenBy: 'Ada' },
    { start: 'made', topic: { ...idle, stoppedBy: 'person' } },
    'taken',
  ],
])('a child that %s', (_name, issue, fields, state) => {
  expect(states(decide([node('a', issue, fields)]))).toEqual({ a: state });
});

test.each(['cancelled', 'removed', 'completed'])('a parent that is %s starts nothing', (state) => {
  expect(decide([node('a')], {}, { state })).toMatchObject({ starts: [], isFinished: state === 'completed' });
});
