// A key's first parts say which change makes it stale: see `live.ts`.
import { queryOptions, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Channel, LogEntry, Topic, TopicSummary } from '../../client/index.js';
import { api, cache, hasStatus } from './client.js';

export const meQuery = queryOptions({
  queryKey: ['me'],
  queryFn: () => api.me().catch((error: Error) => (hasStatus(error, 401) ? null : Promise.reject(error))),
  // A link may have been opened in another tab.
  refetchOnWindowFocus: 'always',
});

export const channelsQuery = queryOptions({
  queryKey: ['lists', 'channels'],
  queryFn: () => api.listChannels(),
  // Nothing announces an agent that has gone quiet.
  refetchInterval: 20_000,
});

export const recentTopicsQuery = queryOptions({
  queryKey: ['lists', 'recent'],
  queryFn: () => api.listTopics({ limit: 100 }),
});

export const agentsQuery = queryOptions({ queryKey: ['lists', 'agents'], queryFn: () => api.listAgents() });

export function useChannels(): Channel[] {
  return useQuery(channelsQuery).data ?? [];
}

/** One channel for each agent. */
export function useHomeChannels(): Channel[] {
  return useChannels().filter(({ kind }) => kind === 'home');
}

/** It shows at once if the sidebar knows it. No old copy is kept, since that would have an old unread mark. */
export function useTopic(id: string): UseQueryResult<TopicSummary> {
  return useQuery({
    queryKey: ['topic', id, 'summary'],
    queryFn: () => api.getTopic(id),
    placeholderData: () => cache.getQueryData(recentTopicsQuery.queryKey)?.find((topic) => topic.id === id),
    gcTime: 0,
  });
}

type Log = (LogEntry & { version: number })[];

/** Asks only for the entries that have changed, and each keeps its place. */
export function useLog(turnId: string): UseQueryResult<Log> {
  return useQuery({
    queryKey: ['log', turnId],
    async queryFn({ queryKey }) {
      const known = cache.getQueryData<Log>(queryKey) ?? [];
      const changed = await api.readLog(turnId, Math.max(0, ...known.map(({ version }) => version)));
      return [...new Map([...known, ...changed].map((entry) => [entry.key, entry])).values()];
    },
  });
}

export function topicPath({ id, channelId }: Pick<Topic, 'id' | 'channelId'>): string {
  return `/channels/${channelId}/topics/${id}`;
}
