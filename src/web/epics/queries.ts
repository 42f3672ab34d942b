// These are under `lists`, which any change makes stale: a sub-issue's cost changes with no word from its epic.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Epic, EpicSummary } from '../../client/index.js';
import { api } from '../data/client.js';

export function useEpics(query: { topicId?: string; limit?: number }): UseQueryResult<EpicSummary[]> {
  return useQuery({ queryKey: ['lists', 'epics', query], queryFn: () => api.listEpics(query) });
}

/** The epic whose parent this topic is about, from its start to its end. The topic's stop and budget are then the epic's. */
export function useOwnEpic(topicId: string): EpicSummary | undefined {
  return useEpics({ topicId }).data?.find((epic) => epic.topic.id === topicId && isUnderWay(epic));
}

export const isUnderWay = ({ state }: EpicSummary): boolean => state !== 'proposed' && state !== 'ended';

export function useEpic(issue: string): UseQueryResult<Epic> {
  return useQuery({ queryKey: ['lists', 'epic', issue], queryFn: () => api.getEpic(issue) });
}

export const epicPath = ({ identifier }: EpicSummary): string => `/epics/${identifier}`;
