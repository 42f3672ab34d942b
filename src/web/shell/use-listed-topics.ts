import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { api } from '../data/client.js';
import { recentTopicsQuery } from '../data/queries.js';
import { type ListedTopic, listedTopics } from './listed-topics.js';

/** An older topic keeps its unread mark on its channel's page. */
const unreadDays = 30;

interface Listed {
  topics: ListedTopic[];
  openId: string | undefined;
  /** How many unread topics are past the server's limit. */
  leftOut: number;
}

/** While a person goes from topic to topic, none leaves the list or changes its place, so K always undoes J. */
export function useListedTopics(): Listed {
  const openId = /\/topics\/([^/]+)$/.exec(useLocation()[0])?.[1];
  const { data: recent } = useQuery(recentTopicsQuery);
  const { data: unread, isPending } = useQuery({
    queryKey: ['lists', 'unread'],
    queryFn: () => api.listUnread(unreadDays),
  });
  const isOld = openId !== undefined && recent?.every(({ id }) => id !== openId);
  const { data: old } = useQuery({
    queryKey: ['topic', openId, 'listed'],
    queryFn: isOld ? () => api.getTopic(openId) : skipToken,
  });
  const open = isOld ? old : recent?.find(({ id }) => id === openId);

  const held = useRef<ListedTopic[]>([]);
  const isLoaded = recent !== undefined && !isPending;
  const topics = isLoaded
    ? listedTopics({ recent, unread: unread?.topics ?? [], open }, openId ? held.current : [])
    : [];
  useEffect(() => void (held.current = topics));
  return { topics, openId, leftOut: unread ? unread.total - unread.topics.length : 0 };
}
