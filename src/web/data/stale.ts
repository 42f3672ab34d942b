import type { Query, QueryState } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { isRefusal } from '../../client/http.js';
import { cache } from './client.js';

/** Why what a query shows may no longer be so. The first failed try counts, since the retries can take half a minute. */
function failureOf({ data, error, fetchFailureReason }: QueryState): Error | undefined {
  const failure = fetchFailureReason ?? error ?? undefined;
  return data === undefined && isRefusal(failure) ? undefined : failure;
}

const failing = (): Query[] =>
  cache.getQueryCache().findAll({ type: 'active', predicate: ({ state }) => failureOf(state) !== undefined });

/** A query can be made while another component renders, when React allows no update. */
const watchQueries = (notify: () => void): (() => void) =>
  cache.getQueryCache().subscribe(() => queueMicrotask(notify));

/** Why something on the page cannot be read now, whichever component asked for it. */
export function useReadFailure(): Error | undefined {
  return useSyncExternalStore(watchQueries, () => failing().map(({ state }) => failureOf(state))[0]);
}

export function readFailedAgain(): void {
  for (const { queryKey } of failing()) void cache.refetchQueries({ queryKey, exact: true });
}
