import {
  type Database,
  prepared,
  type Queryable,
  transaction,
  type Transaction,
} from '../platform/postgres/database.js';
import { anyRow, run, type Statement } from '../platform/postgres/statement.js';
import { notificationsWithItems } from './acknowledgements.js';
import type { Change } from './change.js';
import { lockCursor } from './cursors.js';
import { dispatch, lockSubscribers } from './dispatch.js';

export interface Gap {
  subscriptionId: string;
  cursorId: string;
  /** The last parked notification, and what it was about. */
  through: number;
  about: Change['about'];
}

/**
 * Subscriptions with parked notifications that no catch-up covers. A catch-up that was itself parked gets another
 * only once its agent has shown, by finishing something later, that it works again.
 */
export async function findGaps(db: Queryable, onlyId?: string): Promise<Gap[]> {
  const { rows } = await db.query<Gap>(
    `SELECT DISTINCT ON (subscription_id) subscription_id AS "subscriptionId", cursor_id AS "cursorId", sequence AS through,
       jsonb_build_object('repo', content -> 'repo', 'number', content -> 'number', 'url', content -> 'url') AS about
     FROM ${notificationsWithItems} JOIN agent_forge_subscriptions subscription ON subscription.id = subscription_id
     WHERE state = 'parked' AND sequence > delivered_sequence AND subscription_id = coalesce($1, subscription_id)
       AND NOT EXISTS (
         SELECT FROM forge_notifications
         WHERE subscription_id = subscription.id AND closes_through >= notification.sequence)
       AND (closes_through IS NULL OR EXISTS (
         SELECT FROM forge_notifications later JOIN inbox_items its ON its.notification_id = later.id
         WHERE later.subscription_id = subscription.id AND later.sequence > notification.sequence AND its.state = 'done'))
     ORDER BY subscription_id, sequence DESC`,
    [onlyId],
  );
  return rows;
}

/** Sends the one payload-free update for a gap. False if there is no longer a gap. */
export function sendCatchUp(db: Database, { cursorId, subscriptionId }: Gap): Promise<boolean> {
  return transaction(db, async (tx) => {
    const cursor = await lockCursor(tx, cursorId);
    const subscriber = (await run(tx, lockSubscribers(cursorId))).filter(({ id }) => id === subscriptionId);
    const [gap] = await findGaps(tx, subscriptionId);
    if (!cursor || !gap) return false;
    await dispatch(tx, cursor, subscriber, [{ notice: { change: 'update' }, about: gap.about, at: null }], gap.through);
    return true;
  });
}

export function selectHoldsCatchUp(turnId: string): Statement<boolean> {
  return anyRow(`SELECT FROM ${notificationsWithItems} WHERE turn_id = $1 AND closes_through IS NOT NULL`, [turnId]);
}

/** A catch-up that a turn has finished with stands for the parked notifications that it covers. */
export async function closeCaughtUpItems(tx: Transaction, turnId: string): Promise<void> {
  await tx.query(
    prepared(`UPDATE inbox_items parked SET state = 'done'
     FROM inbox_items finished
       JOIN forge_notifications catch_up ON catch_up.id = finished.notification_id
       JOIN forge_notifications covered
         ON covered.subscription_id = catch_up.subscription_id AND covered.sequence <= catch_up.closes_through
     WHERE finished.turn_id = $1 AND finished.state = 'done' AND catch_up.closes_through IS NOT NULL
       AND parked.notification_id = covered.id AND parked.state = 'parked'`),
    [turnId],
  );
}
