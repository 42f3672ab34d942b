import type { Answer, RepositoryCall } from './call.js';
import type { Json } from './records.js';

/** One page of a list, with its `Link`. A full last page looks like any other, but for the lack of `next`. */
export function page<Item>(
  { query, permanentUrl }: Pick<RepositoryCall, 'query' | 'permanentUrl'>,
  items: Item[],
  shape: (item: Item) => Json,
  wrap: (shaped: Json[]) => unknown = (shaped) => shaped,
): Answer {
  const size = Math.min(positive(query.get('per_page')) ?? 30, 100);
  const number = positive(query.get('page')) ?? 1;
  const last = Math.ceil(items.length / size);
  const targets = {
    ...(number > 1 && { prev: number - 1, first: 1 }),
    ...(number < last && { next: number + 1, last }),
  };
  const links = Object.entries(targets).map(([relation, target]) => {
    const linked = new URLSearchParams(query);
    linked.set('page', String(target));
    return `<${permanentUrl}?${linked.toString()}>; rel="${relation}"`;
  });
  return {
    headers: links.length > 0 ? { Link: links.join(', ') } : {},
    body: wrap(items.slice((number - 1) * size, number * size).map(shape)),
  };
}

/** `since` includes its own second. */
export function isSince({ query }: RepositoryCall, time: string): boolean {
  const since = query.get('since');
  return since === null || Date.parse(time) >= Date.parse(since);
}

function positive(text: string | null): number | undefined {
  const value = Math.floor(Number(text));
  return value > 0 ? value : undefined;
}
