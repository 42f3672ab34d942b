import { invalidArgument } from './errors.js';
import { matches } from './filter.js';

export const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 250;

export interface ConnectionArguments {
  filter?: object | null;
  first?: number | null;
  after?: string | null;
  includeArchived?: boolean | null;
  orderBy?: 'createdAt' | 'updatedAt' | null;
}

export interface Listed {
  id: string;
  createdAt: string;
  updatedAt: string;
  archivedAt?: string | null;
}

/** One Relay page, newest first. A cursor holds its node's place in time, so later changes do not shift the pages. */
export function connection<Node extends Listed>(
  records: Iterable<Node>,
  { filter, first, after, includeArchived, orderBy }: ConnectionArguments,
  view: (record: Node) => object = (record) => record,
): object {
  const size = first ?? DEFAULT_PAGE_SIZE;
  if (size < 1 || size > MAX_PAGE_SIZE) throw invalidArgument(`first must be between 1 and ${MAX_PAGE_SIZE}.`);
  const before = after ? Date.parse(Buffer.from(after, 'base64url').toString()) : Infinity;
  if (Number.isNaN(before)) throw invalidArgument('after is not a valid pagination cursor.');

  const key = orderBy ?? 'createdAt';
  const remaining = [...records]
    .filter(matches(filter ?? {}))
    .filter((record) => (includeArchived || !record.archivedAt) && Date.parse(record[key]) < before)
    .sort((a, b) => (a[key] < b[key] ? 1 : -1));
  const edges = remaining
    .slice(0, size)
    .map((record) => ({ node: view(record), cursor: Buffer.from(record[key]).toString('base64url') }));

  return {
    edges,
    nodes: edges.map((edge) => edge.node),
    pageInfo: {
      hasNextPage: remaining.length > size,
      hasPreviousPage: Boolean(after),
      startCursor: edges[0]?.cursor,
      endCursor: edges.at(-1)?.cursor,
    },
  };
}
