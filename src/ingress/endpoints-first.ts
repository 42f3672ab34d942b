import type { RequestListener } from 'node:http';

/**
 * Webhooks go to their endpoint, by its path with or without `prefix`, and the rest to `app`. Express's router would
 * cost an unwatched webhook more than all else that is done with it.
 */
export function endpointsFirst(
  endpoints: Map<string, RequestListener>,
  prefix: string,
  app: RequestListener,
): RequestListener {
  const byPath = new Map(
    [...endpoints].flatMap(([path, endpoint]) => [
      [path, endpoint],
      [prefix + path, endpoint],
    ]),
  );
  return (request, response) => {
    const endpoint = request.method === 'POST' && byPath.get(request.url?.replace(/\/?(\?.*)?$/, '') ?? '');
    (endpoint || app)(request, response);
  };
}
