import { expect, test } from 'vitest';
import { endingBetween } from '../../src/subscriptions/change.js';
import { passInterests } from '../../src/subscriptions/interest.js';

/** A capital letter is a topic that owns the artifact, and `*` marks the one in which the agent hears of it. */
const interests = (text: string) =>
  (text.match(/\w\*?/g) ?? []).map(([topic, star]) => ({
    topicId: topic.toLowerCase(),
    isOwn: /[A-Z]/.test(topic),
    subscriptionId: star ? topic : null,
  }));
const shown = ({ hearing, shadowed }) =>
  [hearing && `${hearing.topicId}*`, ...shadowed.map(({ topicId }) => topicId)].filter(Boolean).join(' ');

test.each([
  ['a subscription goes with its topic', 'a*', '', 'a', '', 'a*'],
  ['one in another topic stays', 'b*', '', 'a', 'b*', ''],
  ["the taker's watch goes on", 'a*', 'b*', 'a', '', 'b* a'],
  ["an own pull request displaces the taker's watch", 'A*', 'b*', 'a', '', 'a* b'],
  ["a watch does not displace the taker's own", 'a*', 'B*', 'a', '', 'b* a'],
  ['a displaced watch comes back when the owner leaves', 'A* b', '', 'a', 'b*', 'a*'],
  ['a displaced watch comes back with another agent', 'A* b', '', 'b', 'a*', 'b*'],
  ["a guest's wish in the same topic merges", 'A*', 'a*', 'a', '', 'a*'],
  ['a removal passes all', 'A* b', 'c*', undefined, '', 'a* c b'],
])('%s', (_rule, giver, taker, topicId, giverAfter, takerAfter) => {
  const after = passInterests(interests(giver), interests(taker), topicId);
  expect([shown(after.giver), shown(after.taker)]).toEqual([giverAfter, takerAfter]);
});

test.each([
  ['open', 'merged', 'Merged'],
  ['open', 'closed', 'Closed'],
  ['closed', 'merged', 'Merged'],
  [undefined, 'merged', 'Merged'],
  ['merged', 'merged', undefined],
  ['closed', 'open', undefined],
  [undefined, undefined, undefined],
])('from %s to %s, an origin hears %s', (was, is, ending) => {
  expect(endingBetween(was && { state: was }, is && { state: is })).toBe(ending);
});
