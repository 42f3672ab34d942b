import { expect, test } from 'vitest';
import type { TopicNotification } from '../../src/client/index.js';
import { checkLook } from '../../src/web/parts/forge-looks.js';
import { isTooTangled } from '../../src/web/text/tangle.js';
import { asCards } from '../../src/web/topic/cards.js';

const marks = 'a[i] * b_c\n'.repeat(600);

test.each([
  ['in a fence', `See:\n\n\`\`\`js\n${marks}\`\`\``, false],
  ['in a fence that never closes', `~~~\n${marks}`, false],
  ['in prose', marks, true],
  ['after a fence', `\`\`\`\nx\n\`\`\`\n${marks}`, true],
  ['after what only looks like a fence', `    \`\`\`\n\n${marks}`, true],
  ['in a footnote', `[^a]: x\n\n${marks.replace(/^a/gm, '    a')}`, true],
])('whether many marks %s are too many to format', (_where, text, expected) => {
  expect(isTooTangled(text)).toBe(expected);
});

test.each([
  ['pending', 'cancelled', 'Cancelled'],
  ['pending', 'stale', 'Cancelled'],
  ['pending', 'queued', 'Queued'],
  ['pending', 'action_required', 'Waiting for approval'],
  ['failure', 'action_required', 'Failed'],
  ['pending', 'in_progress', 'Running'],
  ['success', 'neutral', 'Neutral'],
] as const)('a check that is %s and %s shows as %s', (state, detail, label) => {
  expect(checkLook({ state, detail })[0]).toBe(label);
});

const told = (agent: string, revision: string, news: object) =>
  ({ agent, notification: { subscriptionId: agent, revision, ...news } }) as TopicNotification;
const [closed, remark] = [{ change: 'state' }, { change: 'comment', comment: { id: '1' } }];

test.each([
  ['one change', [told('a', '1', closed), told('b', '1', closed)], ['a,b']],
  ['a change that came twice', ['a', 'b', 'a', 'b'].map((agent) => told(agent, '1', closed)), ['a,b', 'a,b']],
  ['like changes at two times', [told('a', '1', closed), told('b', '2', closed)], ['a', 'b']],
  ['a comment that one heard late', [told('a', '1', remark), told('b', '2', remark)], ['a,b']],
])('the cards of %s name each agent that heard it', (_what, notifications, cards) => {
  expect(asCards(notifications).map(({ hearers }) => hearers.map(({ agent }) => agent).join())).toEqual(cards);
});
