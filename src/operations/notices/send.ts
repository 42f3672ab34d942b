import { randomUUID } from 'node:crypto';
import { Unavailable } from '../../platform/failures.js';
import type { Database, Transaction } from '../../platform/postgres/database.js';
import { raiseAlert } from '../../platform/raise-alert.js';
import { listNeeds } from '../needs.js';
import { failingAlert } from './destination.js';
import { findAddress, noSuchDestination, noticeTransaction, recordAttempt } from './destinations.js';
import type { Notice } from './notice.js';
import { postNotice } from './post.js';

/** `dropped`: its destination was removed, or all its needs ended before it could be sent. */
export type NoticeOutcome = 'sent' | 'refused' | 'dropped';

type StoredNotice = Notice & { destinationId: string };

/** A minute or so into the back-off, so that a blip raises none. Only this attempt does, so a dismissal holds. */
const alertingAttempt = 6;

/** Makes one attempt. Throws `Unavailable` if another may work. */
export async function sendNotice(db: Database, id: string, appUrl: string, attempt: number): Promise<NoticeOutcome> {
  const { rows } = await db.query<StoredNotice>(
    `SELECT id, destination_id AS "destinationId", needs, to_json(created_at) #>> '{}' AS "createdAt" FROM notices WHERE id = $1`,
    [id],
  );
  const [notice] = rows;
  const address = notice && (await findAddress(db, notice.destinationId));
  if (!notice || !address) return 'dropped';

  const open = new Set((await listNeeds(db)).map(({ key }) => key));
  if (!notice.needs.some(({ key }) => open.has(key))) {
    await noticeTransaction(db, (tx) => endNotice(tx, notice, 'new'));
    return 'dropped';
  }

  const failure = await postNotice(address, notice, appUrl);
  await noticeTransaction(db, async (tx) => {
    if (!(await recordAttempt(tx, address.id, failure?.reason))) return;
    if (!failure) return endNotice(tx, notice, 'told');
    if (failure.isFinal) await endNotice(tx, notice, 'refused');
    if (failure.isFinal || attempt === alertingAttempt) await raiseAlert(tx, failingAlert(address, failure.reason));
  });
  if (failure && !failure.isFinal) throw new Unavailable(failure.reason, failure.retryAfterMs);
  return failure ? 'refused' : 'sent';
}

async function endNotice(tx: Transaction, notice: StoredNotice, state: 'new' | 'told' | 'refused'): Promise<void> {
  await tx.query('DELETE FROM notices WHERE id = $1', [notice.id]);
  await tx.query('UPDATE destination_needs SET state = $3 WHERE destination_id = $1 AND key = ANY ($2)', [
    notice.destinationId,
    notice.needs.map(({ key }) => key),
    state,
  ]);
}

/** Sends a test, once. Returns why it failed, if it did. If it works, what the destination had refused is new again. */
export async function testDestination(db: Database, id: string, appUrl: string): Promise<string | undefined> {
  const address = await findAddress(db, id);
  if (!address) throw noSuchDestination(id);
  const test = { id: randomUUID(), createdAt: new Date().toISOString(), needs: [] };
  const failure = await postNotice(address, test, appUrl);
  await noticeTransaction(db, async (tx) => {
    await recordAttempt(tx, id, failure?.reason);
    if (failure) return;
    await tx.query(`UPDATE destination_needs SET state = 'new' WHERE destination_id = $1 AND state = 'refused'`, [id]);
  });
  return failure?.reason;
}
