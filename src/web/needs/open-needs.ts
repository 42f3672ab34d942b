import { queryOptions, useQuery } from '@tanstack/react-query';
import { api } from '../data/client.js';

/** The one list behind the sidebar's count, the tab's title and the browser's notifications. */
export const openNeedsQuery = queryOptions({
  queryKey: ['lists', 'open-needs'],
  queryFn: () => api.listNeeds(),
  // A hidden tab hears of no change, and that is when people most need telling.
  refetchInterval: 20_000,
  refetchIntervalInBackground: true,
  // A retry would wait for the tab to be shown, and hold up every read until then.
  retry: false,
});

export function useNeedCount(): number {
  return useQuery(openNeedsQuery).data?.length ?? 0;
}
