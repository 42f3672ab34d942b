import type { Alert } from './alert.js';
import type { Queryable } from './postgres/database.js';

export async function raiseAlert(db: Queryable, { id, message, remedy }: Alert): Promise<void> {
  await db.query(
    `INSERT INTO alerts (id, message, remedy) VALUES ($1, $2, $3)
     ON CONFLICT (id) DO UPDATE SET message = $2, remedy = $3, raised_at = now()`,
    [id, message, remedy],
  );
}

/** False if there was none. */
export async function dismissAlert(db: Queryable, id: string): Promise<boolean> {
  return (await db.query('DELETE FROM alerts WHERE id = $1', [id])).rowCount === 1;
}
