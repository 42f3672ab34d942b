import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Insights, InsightsQuery } from '../../client/index.js';
import { api } from '../data/client.js';

/** Nothing announces a change of these, and waits grow with the clock. */
export const everyMinute = { staleTime: 0, refetchInterval: 60_000 };

export function useInsights(query: InsightsQuery | undefined): UseQueryResult<Insights> {
  return useQuery({
    queryKey: ['insights', query],
    queryFn: query ? () => api.readInsights(query) : skipToken,
    ...everyMinute,
  });
}
