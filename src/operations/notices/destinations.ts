import { randomBytes } from 'node:crypto';
import { Refusal } from '../../platform/failures.js';
import { type Database, namedTransaction, type Queryable, type Transaction } from '../../platform/postgres/database.js';
import { dismissAlert } from '../../platform/raise-alert.js';
import { defaultName, type Destination, failingAlertId, mostDestinations, type NewDestination } from './destination.js';

/** Only for sending. It must reach no answer, log, error or workflow. */
export interface Address extends Pick<Destination, 'id' | 'kind' | 'name'> {
  url: string;
  secret: string | null;
}

/** Every change to destinations and what they are told runs alone, so none acts on needs that another has seen end. */
export function noticeTransaction<Result>(db: Database, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return namedTransaction(db, 'notices', work);
}

/** A webhook gets a signing secret, which is returned only here. */
export function addDestination(
  db: Database,
  { kind, url, name = defaultName(url) }: NewDestination,
): Promise<{ id: string; secret?: string }> {
  const secret = kind === 'webhook' ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
  return noticeTransaction(db, async (tx) => {
    if ((await listDestinations(tx)).length >= mostDestinations)
      throw new Refusal(
        'conflict',
        `There are ${mostDestinations} destinations, which is the limit. Remove one first.`,
      );
    const { rows } = await tx.query<{ id: string }>(
      'INSERT INTO notice_destinations (kind, name, url, secret) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id',
      [kind, name, url, secret],
    );
    if (!rows[0]) throw new Refusal('conflict', 'url: Notices go there already.');
    return { id: rows[0].id, secret };
  });
}

/** Oldest first. */
export async function listDestinations(db: Queryable): Promise<Destination[]> {
  const { rows } = await db.query<Destination>(
    `SELECT id, kind, name, to_json(created_at) #>> '{}' AS "createdAt", to_json(last_sent_at) #>> '{}' AS "lastSentAt",
       CASE WHEN failure IS NOT NULL THEN json_build_object('reason', failure, 'since', failing_since) END AS failure
     FROM notice_destinations ORDER BY created_at`,
  );
  return rows;
}

export async function findAddress(db: Queryable, id: string): Promise<Address | undefined> {
  const query = 'SELECT id, kind, name, url, secret FROM notice_destinations WHERE id = $1';
  return (await db.query<Address>(query, [id])).rows[0];
}

/** A notice that was on its way there is given up at its next attempt. */
export function removeDestination(db: Database, id: string): Promise<void> {
  return noticeTransaction(db, async (tx) => {
    const { rowCount } = await tx.query('DELETE FROM notice_destinations WHERE id = $1', [id]);
    if (rowCount === 0) throw noSuchDestination(id);
    await dismissAlert(tx, failingAlertId(id));
  });
}

export function noSuchDestination(id: string): Refusal {
  return new Refusal('not-found', `There is no destination ${id}.`);
}

/** `failure` is undefined for an attempt that worked. Returns false if the destination has been removed meanwhile. */
export async function recordAttempt(tx: Transaction, id: string, failure: string | undefined): Promise<boolean> {
  const { rowCount } = await tx.query(
    `UPDATE notice_destinations SET
       failure = $2::text,
       failing_since = CASE WHEN $2 IS NOT NULL THEN coalesce(failing_since, now()) END,
       last_sent_at = CASE WHEN $2 IS NULL THEN now() ELSE last_sent_at END
     WHERE id = $1`,
    [id, failure],
  );
  if (failure === undefined) await dismissAlert(tx, failingAlertId(id));
  return rowCount === 1;
}
