import { expect, test } from 'vitest';
import type { TopicSummary } from '../../src/client/index.js';
import { listedTopics } from '../../src/web/shell/listed-topics.js';

const topic = (id: string, more = {}) =>
  ({ id, name: id, title: null, channelId: 'home', ...more }) as TopicSummary & { count: number };
const recent = 'abcdef'.split('').map((id) => topic(id));
const names = (...given: Parameters<typeof listedTopics>) =>
  listedTopics(...given)
    .map(({ name, count }) => (count > 0 ? name.toUpperCase() : name))
    .join('');

test('a channel lists its four latest topics, and each that is active, unread or open', () => {
  expect(names({ recent, unread: [], open: undefined }, [])).toBe('abcd');
  const more = [...recent, topic('g', { asking: true }), topic('h', { channelId: 'other' })];
  const unread = [topic('f', { count: 1 }), topic('y', { count: 2 })];
  expect(names({ recent: more, unread, open: topic('z') }, [])).toBe('abcdFghYz');
});

test('held topics keep their places when they are read or have news, and a newcomer goes above them', () => {
  const held = listedTopics({ recent, unread: [topic('y', { count: 2 })], open: undefined }, []);
  const later = { recent: [topic('n'), ...recent.toReversed()], unread: [topic('c', { count: 1 })], open: undefined };
  expect(names(later, held)).toBe('nfeabCdy');
});
