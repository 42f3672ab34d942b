import type { Queryable } from '../platform/postgres/database.js';
import type { Delegation } from '../providers/origin-event.js';

/**
 * Null if the delegation has its session, or has been taken back. Otherwise, the earliest time at which a session
 * for it can have begun: a minute before it, since the tracker stamps the two apart, but after the issue's last stop.
 */
export async function sessionWantedSince(db: Queryable, { issue, at }: Delegation): Promise<Date | null> {
  const { rows } = await db.query<{ since: Date }>(
    `SELECT since FROM (SELECT max(undelegated_at) AS stopped_at FROM issues WHERE id = $1) known,
       greatest($2::timestamptz - interval '1 minute', stopped_at) AS since
     WHERE since < $2 AND NOT EXISTS (
       SELECT FROM origins WHERE issue_id = $1 AND is_delegation AND thread IS NULL AND created_at >= since)`,
    [issue.id, at],
  );
  return rows[0]?.since ?? null;
}
