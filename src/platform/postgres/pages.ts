import { crc32 } from 'node:zlib';
import { asPage, noSuchPage, tokenOf } from '../page-token.js';
import type { Page, PageRequest } from '../shared/lists.js';
import { isRejectedData, type Queryable } from './database.js';

export interface Order {
  /** SQL expressions that are never null, and that together tell any two rows apart. */
  by: string[];
  descending?: boolean;
}

/** The parts of a query that make it read one page. */
export interface PageSql {
  /** One more column to select. */
  key: string;
  /** What follows the conditions of `WHERE`: where the page begins, its order and its size. */
  rest: string;
}

/**
 * A page begins after the last row of the one before. So a late page costs no more than the first, and rows that come
 * or go meanwhile make no other row repeat or go missing.
 */
export async function readPage<Row extends object>(
  db: Queryable,
  { by, descending = false }: Order,
  { limit, page }: PageRequest,
  values: unknown[],
  sql: (parts: PageSql) => string,
): Promise<Page<Row>> {
  const list = String(crc32(by.join()));
  const after = page === undefined ? [] : keyIn(page, list, by.length);
  const places = after.map((_value, index) => `$${values.length + index + 2}`);
  const begins = after.length > 0 ? `AND (${by.join(', ')}) ${descending ? '<' : '>'} (${places.join(', ')})` : '';
  const query = sql({
    key: `ARRAY[${by.map((part) => `(${part})::text`).join(', ')}] AS "pageKey"`,
    rest: `${begins} ORDER BY ${by.map((part) => (descending ? `${part} DESC` : part)).join(', ')} LIMIT $${values.length + 1}`,
  });
  const { rows } = await db
    .query<Row & { pageKey: string[] }>(query, [...values, limit && limit + 1, ...after])
    .catch((error: unknown) => Promise.reject(page !== undefined && isRejectedData(error) ? noSuchPage() : error));
  const last = limit && rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(({ pageKey: _key, ...row }) => row as Row),
    nextPage: last ? pageAfter(list, last.pageKey) : null,
  };
}

/** For a list that is read whole: one that people add to by hand, or a report. Its pages are counted from its start. */
export function slicePage<Item>(all: Item[], { limit = Infinity, page }: PageRequest): Page<Item> {
  const start = page === undefined ? 0 : Number(keyIn(page, 'count', 1)[0]);
  const end = start + limit;
  return { items: all.slice(start, end), nextPage: end < all.length ? pageAfter('count', [String(end)]) : null };
}

/**
 * SQL after `WHERE`: the rows with one value in `column`, the latest first. Only an index on both has this order. With a
 * plain `=`, Postgres may walk an index on time alone, and reads all of it for a value that has no recent row.
 */
export const latestOfSql = (column: string, value: string, time: string): string =>
  `${column} BETWEEN ${value} AND ${value} ORDER BY ${column} DESC, ${time} DESC`;

const pageAfter = (list: string, key: string[]): string => asPage(Buffer.from([list, ...key].join('\n')));

function keyIn(page: string, list: string, length: number): string[] {
  const [given, ...key] = tokenOf(page).toString().split('\n');
  if (given !== list || key.length !== length) throw noSuchPage();
  return key;
}
