import type { Alert } from '../platform/alert.js';
import type { Queryable } from '../platform/postgres/database.js';

export async function listAlerts(db: Queryable): Promise<(Alert & { raisedAt: string })[]> {
  const query = `SELECT id, message, remedy, to_json(raised_at) #>> '{}' AS "raisedAt" FROM alerts ORDER BY raised_at DESC`;
  return (await db.query<Alert & { raisedAt: string }>(query)).rows;
}
