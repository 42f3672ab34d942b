import { prepared, type Queryable } from '../platform/postgres/database.js';
import { shorten, storable } from '../platform/text.js';
import type { Step } from './timeline.js';

export async function recordStep(db: Queryable, deliveryId: string, step: Step): Promise<void> {
  const { runId, activity, at, failure, messageId, notificationIds } = step;
  await db.query(
    prepared(`INSERT INTO delivery_steps (delivery_id, run_id, activity, started_at, failure, message_id, notification_ids)
     VALUES ($1, $2, $3, $4, $5, $6, $7)`),
    [deliveryId, runId, activity, at, failure && storable(shorten(failure, 2000)), messageId, notificationIds],
  );
}

/** Those of all its runs, oldest first. A step can fail for days, so only the latest failures are read. */
export async function listSteps(db: Queryable, deliveryId: string): Promise<Step[]> {
  const { rows } = await db.query<Step>(
    `SELECT run_id AS "runId", activity, to_json(started_at) #>> '{}' AS at, failure, message_id AS "messageId",
       notification_ids AS "notificationIds"
     FROM delivery_steps WHERE delivery_id = $1 AND (failure IS NULL OR position IN (
       SELECT position FROM delivery_steps WHERE delivery_id = $1 AND failure IS NOT NULL ORDER BY position DESC LIMIT 100))
     ORDER BY position`,
    [deliveryId],
  );
  return rows;
}
