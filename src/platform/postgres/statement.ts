// Statements as values, so that a hot path can send several in one round trip while each stays with its own table.
import type { QueryResultRow } from 'pg';
import { prepared, type Queryable, theRow } from './database.js';

/** It is prepared, so the same rules hold. Its columns must read alike as JSON: no times, and no `bigint`. */
export interface Statement<Result> {
  /** Null if the result is known without asking. */
  text: string | null;
  values: unknown[];
  returnsRows: boolean;
  resultOf(rows: QueryResultRow[]): Result;
}

export function allRows<Row extends QueryResultRow>(text: string, values: unknown[] = []): Statement<Row[]> {
  return { text, values, returnsRows: true, resultOf: (rows) => rows as Row[] };
}

export function firstRow<Row extends QueryResultRow>(text: string, values: unknown[] = []): Statement<Row | undefined> {
  return mapResult(allRows<Row>(text, values), ([row]) => row);
}

/** For a statement that always has a row. */
export function onlyRow<Row extends QueryResultRow>(text: string, values: unknown[]): Statement<Row> {
  return mapResult(allRows<Row>(text, values), (rows) => theRow({ rows }));
}

export function anyRow(text: string, values: unknown[]): Statement<boolean> {
  return mapResult(allRows(`${text} LIMIT 1`, values), (rows) => rows.length > 0);
}

/** A write that returns nothing. */
export function write(text: string, values: unknown[]): Statement<void> {
  return { text, values, returnsRows: false, resultOf: () => undefined };
}

/** Stands where there is nothing to ask or to write. */
export function known<Result>(result: Result): Statement<Result> {
  return { text: null, values: [], returnsRows: false, resultOf: () => result };
}

export function mapResult<From, To>(statement: Statement<From>, map: (result: From) => To): Statement<To> {
  return { ...statement, resultOf: (rows) => map(statement.resultOf(rows)) };
}

export async function run<Result>(db: Queryable, statement: Statement<Result>): Promise<Result> {
  const { text, values } = statement;
  return statement.resultOf(text === null ? [] : (await db.query(prepared(text), values)).rows);
}

type Results<Statements> = {
  [Name in keyof Statements]: Statements[Name] extends Statement<infer Result> ? Result : never;
};

/**
 * Sends them as one statement. So all see the same snapshot, none sees what another writes, and they run in no fixed
 * order. No two may change one row, or take locks whose order matters. One may read the rows that an earlier one
 * returns, from `"_name"`.
 */
export async function together<Statements extends Record<string, Statement<unknown>>>(
  db: Queryable,
  statements: Statements,
): Promise<Results<Statements>> {
  const parts: string[] = [];
  const columns: string[] = [];
  const allValues: unknown[] = [];
  for (const [name, { text, values, returnsRows }] of Object.entries(statements)) {
    if (text === null) continue;
    const renumbered = text.replaceAll(/\$(\d+)/g, (_match, number) => `$${Number(number) + allValues.length}`);
    parts.push(`"_${name}" AS (${renumbered})`);
    if (returnsRows) columns.push(`(SELECT json_agg("_${name}") FROM "_${name}") AS "${name}"`);
    allValues.push(...values);
  }
  const text = `WITH ${parts.join(', ')} SELECT ${columns.join(', ')}`;
  const row = parts.length > 0 ? await run(db, firstRow<Record<string, QueryResultRow[] | null>>(text, allValues)) : {};
  const results = Object.entries(statements).map(([name, statement]) => [name, statement.resultOf(row?.[name] ?? [])]);
  return Object.fromEntries(results) as Results<Statements>;
}
