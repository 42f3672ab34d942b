// Locks taken from outside stop Doorsill at a known point, so that a test chooses the order of a race.
import type pg from 'pg';
import { expect } from 'vitest';

/** Holds the lock that `statement` takes while `work` runs. `blocked` waits until that many queries are stopped. */
export async function holding<Result>(
  db: pg.Pool,
  statement: string,
  work: (blocked: (count: number) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const countBlocked = async (): Promise<number | null> =>
    (await db.query(`SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`))
      .rowCount;
  const holder = await db.connect();
  try {
    await holder.query(`BEGIN; ${statement}`);
    return await work((count) => expect.poll(countBlocked).toBeGreaterThanOrEqual(count));
  } finally {
    await holder.query('COMMIT').finally(() => holder.release());
  }
}

export const topicLock = (topicId: string): string => `SELECT FROM topics WHERE id = '${topicId}' FOR NO KEY UPDATE`;

/**
 * Resolves when the long poll that `begin` causes has looked in the inbox and found nothing, so that only a
 * notification can bring it work. Nothing else may be using the inbox.
 */
export async function asleep<Answer>(db: pg.Pool, begin: () => Promise<Answer>): Promise<{ answer: Promise<Answer> }> {
  const poll = await holding(db, 'LOCK inbox_items', async (blocked) => {
    const answer = begin();
    // It may be refused before the test comes to await it.
    answer.catch(() => {});
    await blocked(1);
    return { answer };
  });
  // This queues behind the poll's own read.
  await holding(db, 'LOCK inbox_items', async () => {});
  return poll;
}
