import type { Deployment } from './deployment.js';

export type RowsRead = Record<string, number>;

/** The settings of a Doorsill whose reads `rowsReadBy` can count. */
export const countingRows = { NODE_OPTIONS: `--import=${new URL('count-rows.js', import.meta.url).href}` };

/** How many rows and index entries of each table were read while `work` ran. Unlike a time, that ignores the machine's load. */
export async function rowsReadBy({ db }: Deployment, work: () => Promise<unknown>): Promise<RowsRead> {
  const read = async (): Promise<RowsRead> => {
    // What the test's own connections have read must not turn up later.
    await Promise.all(Array.from({ length: db.totalCount }, () => db.query('SELECT pg_stat_force_next_flush()')));
    const { rows } = await db.query(`SELECT json_object_agg(relname, pg_stat_get_tuples_returned(oid) + coalesce(
        (SELECT sum(pg_stat_get_tuples_returned(indexrelid)) FROM pg_index WHERE indrelid = pg_class.oid), 0)) AS counts
      FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`);
    return rows[0].counts;
  };
  const before = await read();
  await work();
  return Object.fromEntries(Object.entries(await read()).map(([table, count]) => [table, count - before[table]!]));
}
