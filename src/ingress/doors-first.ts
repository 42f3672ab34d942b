import type { RequestListener } from 'node:http';

/**
 * Webhooks go to their door, by its path with or without `prefix`, and the rest to `app`. Express's router would
 * cost an unwatched webhook more than all else that is done with it.
 */
export function doorsFirst(doors: Map<string, RequestListener>, prefix: string, app: RequestListener): RequestListener {
  const byPath = new Map(
    [...doors].flatMap(([path, door]) => [
      [path, door],
      [prefix + path, door],
    ]),
  );
  return (request, response) => {
    const door = request.method === 'POST' && byPath.get(request.url?.replace(/\/?(\?.*)?$/, '') ?? '');
    (door || app)(request, response);
  };
}
