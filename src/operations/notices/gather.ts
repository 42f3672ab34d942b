import { type Database, theRow, type Transaction } from '../../platform/postgres/database.js';
import type { Need } from '../../platform/shared/needs.js';
import { listNeeds } from '../needs.js';
import { failingAlertId } from './destination.js';
import { listDestinations, noticeTransaction } from './destinations.js';
import { gatheringLeftMs } from './notice.js';

/** What a destination's workflow does next: send a notice, wait for the rest of a burst, or with neither, end. */
export interface Gathered {
  noticeId?: string;
  waitMs?: number;
}

/** Brings each destination's rows in step with what is needed now. Returns those needs. */
export async function recordNeeds(tx: Transaction): Promise<Need[]> {
  const needs = await listNeeds(tx);
  for (const { id } of await listDestinations(tx)) {
    // A destination is not told that it cannot be told.
    const keys = needs.map(({ key }) => key).filter((key) => !key.startsWith(`alert/${failingAlertId(id)}/`));
    await tx.query(
      'INSERT INTO destination_needs (destination_id, key) SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING',
      [id, keys],
    );
    await tx.query(
      `UPDATE destination_needs SET ended_at = CASE WHEN ended_at IS NULL THEN now() END, found_at = now()
       WHERE destination_id = $1 AND (ended_at IS NULL) <> (key = ANY ($2))`,
      [id, keys],
    );
  }
  return needs;
}

/** Once no need has been new for `quietMs`, puts all that the destination has yet to hear of into one notice. */
export function gatherNotice(db: Database, destinationId: string, quietMs: number): Promise<Gathered> {
  return noticeTransaction(db, async (tx) => {
    const unsent = await tx.query<{ id: string }>('SELECT id FROM notices WHERE destination_id = $1', [destinationId]);
    if (unsent.rows[0]) return { noticeId: unsent.rows[0].id };

    const needs = await recordNeeds(tx);
    const { rows } = await tx.query<{ firstMs: number; latestMs: number }>(
      `SELECT (extract(epoch FROM now() - min(found_at)) * 1000)::float8 AS "firstMs",
         (extract(epoch FROM now() - max(found_at)) * 1000)::float8 AS "latestMs"
       FROM destination_needs WHERE destination_id = $1 AND state = 'new' AND ended_at IS NULL HAVING count(*) > 0`,
      [destinationId],
    );
    if (!rows[0]) return {};
    const waitMs = Math.ceil(gatheringLeftMs(rows[0], quietMs));
    return waitMs > 0 ? { waitMs } : { noticeId: await makeNotice(tx, destinationId, needs) };
  });
}

/** What was refused before goes along, so it is offered again without a loop of refusals. */
async function makeNotice(tx: Transaction, destinationId: string, needs: Need[]): Promise<string> {
  const { rows } = await tx.query<{ key: string }>(
    `UPDATE destination_needs SET state = 'told'
     WHERE destination_id = $1 AND state <> 'told' AND ended_at IS NULL RETURNING key`,
    [destinationId],
  );
  const untold = new Set(rows.map(({ key }) => key));
  const made = await tx.query<{ id: string }>(
    'INSERT INTO notices (destination_id, needs) VALUES ($1, $2) RETURNING id',
    [destinationId, JSON.stringify(needs.filter(({ key }) => untold.has(key)))],
  );
  return theRow(made).id;
}
