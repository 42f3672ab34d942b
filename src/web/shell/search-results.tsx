import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ArrowRight, Hash, type LucideIcon, MessagesSquare, TextQuote } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hasWords, splitAtWords, wordFinder } from '../../platform/shared/search.js';
import { api } from '../data/client.js';
import { recentTopicsQuery, topicPath, useChannels } from '../data/queries.js';
import { operationsTabs } from '../operations/tabs.js';
import { topicName } from '../parts/topic-name.js';
import { useMe } from './me.js';

export interface Result {
  href: string;
  Icon: LucideIcon;
  text: ReactNode;
  where: string;
}

interface Results {
  results: Result[];
  /** False while the results are those of an earlier search. */
  isCurrent: boolean;
  error: Error | null;
  /** Set while there are more. */
  showMore?: () => void;
}

const first = { topics: 20, messages: 12 };
/** How many more each **Show more results** brings. */
const step = 50;

/** Topics, channels, pages and messages. With nothing to search for, the latest topics. */
export function useResults(search: string): Results {
  const [widened, widen] = useState({ search, by: 0 });
  const more = widened.search === search ? widened.by : 0;
  const recent = useQuery(recentTopicsQuery).data?.slice(0, 6) ?? [];
  const found = useQuery({
    queryKey: ['search', search, more],
    queryFn: () =>
      Promise.all([
        api.list('/topics', { search, limit: first.topics + more }),
        api.list('/messages', { search, limit: first.messages + more }),
      ]),
    enabled: search !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [topics, messages] = search ? [found.data?.[0].items ?? [], found.data?.[1].items ?? []] : [recent, []];
  const hasMore = search !== '' && found.data?.some(({ nextPage }) => nextPage);
  const channels = useChannels()
    .filter(({ name, kind }) => hasWords(`#${name} ${kind === 'home' ? `@${name}` : ''}`, search))
    .sort((a, b) => a.name.length - b.name.length)
    .map(({ id, name }) => ({ href: `/channels/${id}`, Icon: Hash, text: name, where: 'Channel' }));
  const pages = Object.entries({
    '/': 'Needs you',
    '/epics': 'Epics',
    '/insights': 'Insights',
    '/account': 'Account',
    ...(useMe().admin && operationsTabs),
  })
    .filter(([, name]) => hasWords(name, search))
    .map(([href, name]) => ({ href, Icon: ArrowRight, text: name, where: 'Page' }));
  const inTopics = topics.map((topic) => ({
    href: topicPath(topic),
    Icon: MessagesSquare,
    text: `${topicName(topic.name)} ${topic.title ?? ''}`,
    where: `#${topic.channel}`,
  }));
  const inMessages = messages.map(({ topic, position, author, excerpt }) => ({
    href: `${topicPath(topic)}?at=${position}`,
    Icon: TextQuote,
    text: marked(excerpt, search),
    where: `${author} in ${topicName(topic.name)}`,
  }));
  const firstTopics = inTopics.splice(0, first.topics);
  const places = /^[@#]/.test(search) ? [...channels, ...firstTopics] : [...firstTopics, ...channels];
  const results: Result[] = [...places, ...pages, ...inMessages.splice(0, first.messages)];
  // What each **Show more results** brings goes under all that was there, so that nothing new lands out of sight.
  while (inTopics.length + inMessages.length > 0)
    results.push(...inTopics.splice(0, step), ...inMessages.splice(0, step));
  return {
    results,
    isCurrent: search === '' || (found.isSuccess && !found.isPlaceholderData),
    error: found.error,
    showMore: hasMore ? () => widen({ search, by: more + step }) : undefined,
  };
}

function marked(text: string, search: string): ReactNode {
  const isSought = wordFinder(search);
  return splitAtWords(text).map((piece, index) => (isSought(piece) ? <mark key={index}>{piece}</mark> : piece));
}
