import { Refusal } from '../platform/failures.js';
import { type Database, theRow, type Transaction, transaction } from '../platform/postgres/database.js';
import { dismissAlert, raiseAlert } from '../platform/raise-alert.js';
import { utcMinute } from '../platform/text.js';
import { monthAlertId } from './budgets.js';
import { postReminder } from './reminders.js';
import { makeTrialDue } from './trials.js';
import { onTimer, whyNotNow } from './wait.js';
import { endWaits, lockWait, longWaitAlertId, type StoredWait } from './waits.js';

/** Few enough to fit the time of a local activity. */
const batchSize = 50;

/** Acts on the agent's waits whose time has come. Returns how long it is until the next: null if none has a timer. */
export async function advanceWaits(db: Database, agentId: string): Promise<number | null> {
  const due = await db.query<{ id: string }>(
    'SELECT id FROM waits WHERE agent_id = $1 AND next_try_at <= now() ORDER BY next_try_at LIMIT $2',
    [agentId, batchSize],
  );
  for (const { id } of due.rows) {
    await transaction(db, async (tx) => {
      const wait = await lockWait(tx, id);
      // It may have been given a later time meanwhile.
      const isDue = (await tx.query('SELECT FROM waits WHERE id = $1 AND next_try_at <= now()', [id])).rowCount === 1;
      if (wait && isDue) await elapse(tx, wait);
    });
  }
  await alertLongWaits(db, agentId);
  const { nextInMs } = theRow(
    await db.query<{ nextInMs: number | null }>(
      `SELECT ceil(extract(epoch FROM least(
           (SELECT min(next_try_at) FROM waits WHERE agent_id = $1),
           (SELECT min(alert_at) FROM waits WHERE agent_id = $1)) - clock_timestamp()) * 1000)::float8 AS "nextInMs"`,
      [agentId],
    ),
  );
  return nextInMs === null ? null : Math.max(nextInMs, 0);
}

/** Does now what the wait's timer would. Returns its agent's ID. */
export function tryNow(db: Database, id: string, isAdmin: boolean): Promise<string> {
  return transaction(db, async (tx) => {
    const wait = await lockWait(tx, id);
    if (!wait) throw new Refusal('not-found', `There is no wait ${id}. It may be over.`);
    const why = whyNotNow(wait.kind, isAdmin);
    if (why) throw new Refusal(wait.kind === 'turn_limit' ? 'forbidden' : 'conflict', why);
    if (wait.kind === 'turn_limit')
      await tx.query('UPDATE topics SET turns_counted_from = now() WHERE id = $1', [wait.topic?.id]);
    await elapse(tx, wait);
    return wait.agentId;
  });
}

async function elapse(tx: Transaction, wait: StoredWait): Promise<void> {
  const action = onTimer(wait);
  if (action === 'trial') return makeTrialDue(tx, wait);
  await endWaits(tx, { id: wait.id });
  if (wait.kind === 'budget') await dismissAlert(tx, monthAlertId(wait.agent));
  if (action === 'remind') await postReminder(tx, wait);
}

function alertLongWaits(db: Database, agentId: string): Promise<void> {
  return transaction(db, async (tx) => {
    const { rows } = await tx.query<{ agent: string; reason: string; topic: string | null; endsAt: Date | null }>(
      `UPDATE waits SET alert_at = NULL, is_alerted = true
       WHERE id IN (SELECT id FROM waits WHERE agent_id = $1 AND alert_at <= now() ORDER BY id FOR NO KEY UPDATE)
       RETURNING (SELECT handle FROM accounts WHERE id = agent_id) AS agent, reason, ends_at AS "endsAt",
         (SELECT name FROM topics WHERE id = topic_id) AS topic`,
      [agentId],
    );
    const wait = rows.find(({ topic }) => topic === null) ?? rows[0];
    if (!wait) return;
    const what = wait.topic === null ? `All work of @${wait.agent}` : `The work of @${wait.agent} in ${wait.topic}`;
    await raiseAlert(tx, {
      id: longWaitAlertId(wait.agent),
      message: `${what} waits for over an hour${wait.endsAt ? `, until ${utcMinute(wait.endsAt)}` : ''}: ${wait.reason}`,
      remedy:
        '`doorsill wait list` shows each wait. Mend the cause, then use `doorsill wait try-now` or `doorsill agent resume`.',
    });
  });
}
