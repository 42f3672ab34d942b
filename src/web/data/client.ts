import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { isRefusal } from '../../client/http.js';
import { ApiError, DoorsillClient } from '../../client/index.js';

/** The public URL's prefix, if it has one. No trailing slash. */
export const root: string = new URL(document.baseURI).pathname.replace(/\/$/, '');

export { describeError } from './errors.js';

/** A read that hangs must fail, so that the page can say so. The server gives Temporal ten seconds. */
export const api = new DoorsillClient(root, undefined, { readTimeoutMs: 15_000 });

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

/** Nothing that one person could see may stay for the next. */
export function forgetSignIn(): void {
  cache.setQueryData(['me'], null);
  cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'me' });
}

function onError(error: Error): void {
  if (hasStatus(error, 401) && cache.getQueryData(['me'])) forgetSignIn();
}

/** Nothing in it goes stale with time. The server says what has changed. */
export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: {
      staleTime: Infinity,
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && !isRefusal(error),
      // No announcement will come of the end of an outage.
      refetchInterval: ({ state: { data, error } }) =>
        data !== undefined && error !== null && !isRefusal(error) && 5000,
    },
    mutations: { networkMode: 'always' },
  },
});
