import { GraphQLError } from 'graphql';

export function typedError(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}

export interface Bounds {
  first?: number | null;
  last?: number | null;
}

export function bounded<Item>(items: Item[], { first, last }: Bounds): Item[] {
  const size = first ?? last ?? undefined;
  if (size === undefined) {
    throw typedError(
      'MISSING_PAGINATION_BOUNDARIES',
      'You must provide a `first` or `last` value to properly paginate the connection.',
    );
  }
  if (size > 100)
    throw typedError(
      'EXCESSIVE_PAGINATION',
      `Requesting ${size} records on the connection exceeds the limit of 100 records.`,
    );
  return size === first ? items.slice(0, size) : items.slice(Math.max(items.length - size, 0));
}
