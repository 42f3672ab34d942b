import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';

export interface ShownList<Data> {
  query: UseQueryResult<Data>;
  /** Set while there is more. */
  showMore: (() => void) | undefined;
}

/** The start of a list, which grows by `step` at each `showMore`. A change reads again all that is shown. */
export function useList<Data extends { nextPage: string | null }>(
  key: unknown[],
  step: number,
  read: (limit: number) => Promise<Data>,
  options: { staleTime?: number; refetchInterval?: number } = {},
): ShownList<Data> {
  const name = JSON.stringify(key);
  const [grown, grow] = useState({ name, limit: step });
  const limit = grown.name === name ? grown.limit : step;
  const query = useQuery({
    queryKey: [...key, limit],
    queryFn: () => read(limit),
    placeholderData: keepPreviousData,
    ...options,
  });
  return { query, showMore: query.data?.nextPage ? () => grow({ name, limit: limit + step }) : undefined };
}
