import { createHash } from 'node:crypto';
import { Refusal } from '../failures.js';
import type { Checked } from './claim-check.js';
import type { Queryable } from './database.js';

/** Far below Temporal's limit, since each activity that is given a value adds a copy to the history. */
const inlineBytes = 64 * 1024;

/** A small value needs no database, so an ordinary webhook is accepted even while Postgres is down. */
export async function checkIn<Value>(db: Queryable, value: Value): Promise<Checked<Value>> {
  const content = JSON.stringify(value);
  if (Buffer.byteLength(content) <= inlineBytes) return { inline: value };
  const id = createHash('sha256').update(content).digest('hex');
  await db.query(
    'INSERT INTO claim_checks (id, content) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET created_at = now()',
    [id, content],
  );
  return { claimCheck: id };
}

export async function claim<Value>(db: Queryable, checked: Checked<Value>): Promise<Value> {
  if ('inline' in checked) return checked.inline;
  const { rows } = await db.query<{ content: string }>('SELECT content FROM claim_checks WHERE id = $1', [
    checked.claimCheck,
  ]);
  if (!rows[0]) throw new Refusal('not-found', 'Its text is no longer in the database. Send it again.');
  return JSON.parse(rows[0].content) as Value;
}
