import { type Database, prepared, type Queryable, transaction } from '../platform/postgres/database.js';
import type { Awaited, ForgeNotificationAck } from './notification.js';

export const notificationsWithItems =
  'forge_notifications notification JOIN inbox_items ON notification_id = notification.id';

/** One for each notification of a completed turn. */
export async function acksOfTurn(db: Queryable, turnId: string): Promise<ForgeNotificationAck[]> {
  const { rows } = await db.query<ForgeNotificationAck>(
    `SELECT subscription_id AS "subscriptionId", revision, inbox_items.id AS "notificationId" FROM ${notificationsWithItems}
     WHERE turn_id = $1 AND state = 'done' AND subscription_id IS NOT NULL ORDER BY sequence`,
    [turnId],
  );
  return rows;
}

/** The subscriptions of the notifications that a turn parked. */
export async function subscriptionsParkedBy(db: Queryable, turnId: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT DISTINCT subscription_id AS id FROM ${notificationsWithItems}
     WHERE turn_id = $1 AND state = 'parked' AND subscription_id IS NOT NULL`,
    [turnId],
  );
  return rows.map(({ id }) => id);
}

/**
 * Advances `delivered_revision` over the acknowledged prefix, and returns what stands in the way of the rest.
 * The inbox says what is acknowledged, so an ack that comes twice, early or out of order cannot mislead it.
 */
export function advanceSubscription(db: Database, id: string): Promise<Awaited | null> {
  return transaction(db, async (tx) => {
    await tx.query('SELECT FROM agent_forge_subscriptions WHERE id = $1 FOR NO KEY UPDATE', [id]);
    const { rows } = await tx.query<Awaited & { revision: string }>(
      prepared(`SELECT sequence, revision, content ->> 'change' AS change, state AS "itemState", last_sequence - sequence AS behind,
         to_json(notification.created_at) #>> '{}' AS since, handle AS agent,
         ceil(extract(epoch FROM now() - notification.created_at) * 1000)::float8 AS "waitedMs"
       FROM ${notificationsWithItems}
         JOIN agent_forge_subscriptions subscription ON subscription.id = subscription_id
         JOIN accounts ON accounts.id = subscription.agent_id
       WHERE subscription_id = $1 AND sequence > delivered_sequence AND (
         state IN ('pending', 'leased') OR (state = 'parked' AND NOT EXISTS (
           SELECT FROM forge_notifications later JOIN inbox_items its ON its.notification_id = later.id
           WHERE later.subscription_id = $1 AND later.closes_through >= notification.sequence AND its.state = 'done')))
       ORDER BY sequence LIMIT 1`),
      [id],
    );
    const [awaited = null] = rows;
    // One observation can make several notifications. Its revision is delivered with the last of them.
    await tx.query(
      prepared(`UPDATE agent_forge_subscriptions SET delivered_sequence = coalesce($2 - 1, last_sequence),
         delivered_revision = coalesce((
           SELECT revision FROM forge_notifications
           WHERE subscription_id = $1 AND delivered_revision IS NOT NULL AND revision IS DISTINCT FROM $3
             AND sequence > delivered_sequence AND sequence <= coalesce($2 - 1, last_sequence)
           ORDER BY sequence DESC LIMIT 1), delivered_revision)
       WHERE id = $1 AND delivered_sequence < coalesce($2 - 1, last_sequence)`),
      [id, awaited?.sequence, awaited?.revision],
    );
    return awaited;
  });
}
