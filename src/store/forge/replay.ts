import type { Change } from '../../subscriptions/change.js';
import type { Queryable } from '../../platform/postgres/database.js';

/** Those of the changes that the subscription has not had from a webhook in the moment since it was made. */
export async function notYetHeard(db: Queryable, subscriptionId: string, changes: Change[]): Promise<Change[]> {
  const { rows } = await db.query<{ key: string }>(
    `SELECT (content ->> 'change') || coalesce(content #>> '{comment,id}', '') AS key
     FROM forge_notifications WHERE subscription_id = $1 AND content IS NOT NULL`,
    [subscriptionId],
  );
  const heard = new Set(rows.map(({ key }) => key));
  return changes.filter(({ notice }) => !heard.has(notice.change + (notice.comment?.id ?? '')));
}
