import type { Queryable } from '../platform/postgres/database.js';
import type { Delegation } from '../providers/origin-event.js';

/**
 * For each, null if it has its session, or has been taken back. Otherwise, the earliest time at which a session
 * for it can have begun: a minute before it, since the tracker stamps the two apart, but after the issue's last stop.
 */
export async function sessionsWantedSince(db: Queryable, delegations: Delegation[]): Promise<(Date | null)[]> {
  const { rows } = await db.query<{ since: Date | null }>(
    `SELECT (SELECT since WHERE since < at AND NOT EXISTS (
       SELECT FROM origins WHERE issue_id = issue AND is_delegation AND thread IS NULL AND created_at >= since)) AS since
     FROM unnest($1::text[], $2::timestamptz[]) WITH ORDINALITY given (issue, at, place),
       greatest(at - interval '1 minute', (SELECT undelegated_at FROM issues WHERE id = issue)) AS since
     ORDER BY place`,
    [delegations.map(({ issue }) => issue.id), delegations.map(({ at }) => at)],
  );
  return rows.map(({ since }) => since);
}
