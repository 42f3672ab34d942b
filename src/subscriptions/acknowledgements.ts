import { prepared, type Queryable } from '../platform/postgres/database.js';
import { allRows, firstRow, type Statement, together } from '../platform/postgres/statement.js';
import type { Awaited, ForgeNotificationAck } from './notification.js';
import { selectLabelsWhere, type SubscriptionLabel } from './subscriptions.js';

export const notificationsWithItems =
  'forge_notifications notification JOIN inbox_items ON notification_id = notification.id';

const acknowledgedByTurn = `FROM ${notificationsWithItems} WHERE turn_id = $1 AND state = 'done' AND subscription_id IS NOT NULL`;

/** One for each notification of a completed turn. */
export function selectAcksOfTurn(turnId: string): Statement<ForgeNotificationAck[]> {
  return allRows<ForgeNotificationAck>(
    `SELECT subscription_id AS "subscriptionId", revision, inbox_items.id AS "notificationId" ${acknowledgedByTurn} ORDER BY sequence`,
    [turnId],
  );
}

/** The same, with the subscriptions that they go to. */
export function readAcksOfTurn(
  db: Queryable,
  turnId: string,
): Promise<{ acks: ForgeNotificationAck[]; labels: SubscriptionLabel[] }> {
  return together(db, {
    acks: selectAcksOfTurn(turnId),
    labels: selectLabelsWhere(`subscription.id = ANY (ARRAY(SELECT subscription_id ${acknowledgedByTurn}))`, [turnId]),
  });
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
export async function advanceSubscription(db: Queryable, id: string): Promise<Awaited | null> {
  for (;;) {
    const { progress, awaited = null } = await together(db, {
      progress: selectProgress(id),
      awaited: selectAwaited(id),
    });
    if (!progress) return null;
    const through = awaited ? awaited.sequence - 1 : progress.last;
    if (through <= progress.delivered) return awaited;
    // One observation can make several notifications. Its revision is delivered with the last of them.
    const { rowCount } = await db.query(
      prepared(`UPDATE agent_forge_subscriptions SET delivered_sequence = $2,
         delivered_revision = coalesce((
           SELECT revision FROM forge_notifications
           WHERE subscription_id = $1 AND delivered_revision IS NOT NULL AND revision IS DISTINCT FROM $3
             AND sequence > delivered_sequence AND sequence <= $2
           ORDER BY sequence DESC LIMIT 1), delivered_revision)
       WHERE id = $1 AND delivered_sequence = $4 AND delivered_revision IS NOT DISTINCT FROM $5`),
      [id, through, awaited?.revision, progress.delivered, progress.revision],
    );
    // Otherwise someone else has moved it since it was read.
    if (rowCount === 1) return awaited;
  }
}

function selectProgress(
  id: string,
): Statement<{ delivered: number; last: number; revision: string | null } | undefined> {
  return firstRow(
    `SELECT delivered_sequence AS delivered, last_sequence AS last, delivered_revision AS revision
     FROM agent_forge_subscriptions WHERE id = $1`,
    [id],
  );
}

function selectAwaited(id: string): Statement<(Awaited & { revision: string }) | undefined> {
  return firstRow(
    `SELECT sequence, revision, content ->> 'change' AS change, state AS "itemState", last_sequence - sequence AS behind,
       to_json(notification.created_at) #>> '{}' AS since, handle AS agent,
       ceil(extract(epoch FROM now() - notification.created_at) * 1000)::float8 AS "waitedMs"
     FROM ${notificationsWithItems}
       JOIN agent_forge_subscriptions subscription ON subscription.id = subscription_id
       JOIN accounts ON accounts.id = subscription.agent_id
     WHERE subscription_id = $1 AND sequence > delivered_sequence AND (
       state IN ('pending', 'leased') OR (state = 'parked' AND NOT EXISTS (
         SELECT FROM forge_notifications later JOIN inbox_items its ON its.notification_id = later.id
         WHERE later.subscription_id = $1 AND later.closes_through >= notification.sequence AND its.state = 'done')))
     ORDER BY sequence LIMIT 1`,
    [id],
  );
}
