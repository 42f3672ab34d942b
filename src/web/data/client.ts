import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError, DoorsillClient } from '../../client/index.js';

/** The public URL's prefix, if it has one. No trailing slash. */
export const root: string = new URL(document.baseURI).pathname.replace(/\/$/, '');

export const api = new DoorsillClient(root);

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

export function describeError(error: Error): string {
  return error instanceof TypeError
    ? 'Doorsill cannot be reached. Check your connection, and try again.'
    : error.message;
}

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
      retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.status < 500),
    },
    mutations: { networkMode: 'always' },
  },
});
