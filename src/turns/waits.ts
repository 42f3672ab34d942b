import { lockTopic, topicJson } from '../conversations/topics.js';
import { lockName, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { dismissAlert } from '../platform/raise-alert.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { waitingJson, type WaitKind } from '../status/waiting.js';
import { type Wait, waitLimits, type WaitTiming } from './wait.js';

export interface NewWait {
  kind: Exclude<WaitKind, 'reminder'>;
  reason: string;
  agentId: string;
  /** Null holds all of the agent's topics. Otherwise lock the topic first. */
  topicId: string | null;
  timing?: WaitTiming;
}

/** The alert for a long wait is one for each agent. Budgets and the limit of turns raise their own. */
const alertedKinds: WaitKind[] = ['deferred', 'paused'];

export const longWaitAlertId = (agent: string): string => `long-wait-${agent}`;

export function until(time: number): WaitTiming {
  return { until: time, nextTryAt: time, trials: 0 };
}

/** Begins a wait, or gives new terms to the one of its kind. The caller wakes the agent's timer. */
export async function putWait(tx: Transaction, { kind, reason, agentId, topicId, timing }: NewWait): Promise<void> {
  const asTime = (ms: number | null = null): Date | null => (ms === null ? null : new Date(ms));
  const { id } = theRow(
    await tx.query<{ id: string }>(
      `INSERT INTO waits AS known (kind, reason, agent_id, topic_id, ends_at, next_try_at, trials)
       VALUES ($1, $2, $3, $4, $5, $6, $7)
       ON CONFLICT (scope_id, agent_id, kind) WHERE kind <> 'reminder' DO UPDATE SET
         reason = $2,
         ends_at = $5,
         next_try_at = $6,
         trials = $7,
         is_trial_due = false,
         trial_turn_id = NULL,
         is_told = false
       RETURNING id`,
      [kind, reason, agentId, topicId, asTime(timing?.until), asTime(timing?.nextTryAt), timing?.trials ?? 0],
    ),
  );
  if (alertedKinds.includes(kind)) {
    await tx.query(
      `UPDATE waits SET alert_at = CASE WHEN ends_at > created_at + $2::interval THEN now() ELSE created_at + $2 END
       WHERE id = $1 AND NOT is_alerted`,
      [id, `${waitLimits.alertAfterMs} milliseconds`],
    );
  }
  if (!topicId) return;
  await tx.query(
    `UPDATE inbox_items SET wait_id = $1 WHERE agent_id = $2 AND topic_id = $3 AND state = 'pending' AND wait_id IS NULL`,
    [id, agentId, topicId],
  );
}

export interface WaitFilter {
  id?: string;
  agentId?: string;
  /** Null for waits of the whole agent. */
  topicId?: string | null;
  kind?: WaitKind;
  trialTurnId?: string;
}

/** Ends the waits that match all that is given, and takes back their alert. Returns how many there were. */
export async function endWaits(
  db: Queryable,
  { id, agentId, topicId, kind, trialTurnId }: WaitFilter,
): Promise<number> {
  const { rows } = await db.query<{ agentId: string; agent: string; isAlerted: boolean }>(
    `DELETE FROM waits
     WHERE ($1::uuid IS NULL OR id = $1) AND ($2::uuid IS NULL OR agent_id = $2) AND ($3::uuid IS NULL OR scope_id = $3)
       AND ($4::text IS NULL OR kind = $4) AND ($5::uuid IS NULL OR trial_turn_id = $5) AND ($6::uuid IS NULL OR topic_id = $6)
     RETURNING agent_id AS "agentId", (SELECT handle FROM accounts WHERE id = agent_id) AS agent, is_alerted AS "isAlerted"`,
    [id, agentId, topicId === null ? agentId : undefined, kind, trialTurnId, topicId],
  );
  for (const { agentId, agent } of rows.filter(({ isAlerted }) => isAlerted)) {
    const others = await db.query('SELECT FROM waits WHERE agent_id = $1 AND is_alerted LIMIT 1', [agentId]);
    if (others.rowCount === 0) await dismissAlert(db, longWaitAlertId(agent));
  }
  return rows.length;
}

export interface StoredWait extends Wait {
  agentId: string;
  originIds: string[];
  trialTurnId: string | null;
  timing: WaitTiming;
}

const epochMs = (column: string): string => `round(extract(epoch FROM ${column}) * 1000)`;
const waitJson = `${waitingJson}::jsonb || jsonb_build_object(
    'agent', (SELECT handle FROM accounts WHERE id = agent_id), 'since', waits.created_at,
    'topic', (SELECT ${topicJson} FROM topics WHERE id = topic_id))`;
const selectWaits = `SELECT ${waitJson} AS wait,
  agent_id AS "agentId", origin_ids AS "originIds", trial_turn_id AS "trialTurnId",
  json_build_object('until', ${epochMs('ends_at')}, 'nextTryAt', ${epochMs('next_try_at')}, 'trials', trials) AS timing
  FROM waits`;

async function readWaits(db: Queryable, rest: string, values: unknown[]): Promise<StoredWait[]> {
  const { rows } = await db.query<Omit<StoredWait, keyof Wait> & { wait: Wait }>(`${selectWaits} ${rest}`, values);
  return rows.map(({ wait, ...more }) => ({ ...wait, ...more }));
}

/** Those of whole agents first, then the oldest. With a topic, only its own. */
export async function listWaits(
  db: Queryable,
  { topicId, kind, ...page }: PageRequest & { topicId?: string; kind?: WaitKind },
): Promise<Page<Wait>> {
  const found = await readPage<{ wait: Wait }>(
    db,
    { by: ['topic_id IS NOT NULL', 'created_at', 'id'] },
    page,
    [topicId, kind],
    ({ key, rest }) => `SELECT ${key}, ${waitJson} AS wait FROM waits
     WHERE ($1::uuid IS NULL OR topic_id = $1) AND kind = coalesce($2, kind) ${rest}`,
  );
  return mapPage(found, ({ wait }) => wait);
}

/** Locks the wait, after its topic. Undefined if it has ended. */
export async function lockWait(tx: Transaction, id: string): Promise<StoredWait | undefined> {
  const [seen] = await readWaits(tx, 'WHERE id = $1', [id]);
  if (seen?.topic) await lockTopic(tx, seen.topic.id);
  return (await readWaits(tx, 'WHERE id = $1 FOR NO KEY UPDATE', [id]))[0];
}

export async function lockDeferral(
  tx: Transaction,
  agentId: string,
  topicId: string | null,
): Promise<StoredWait | undefined> {
  // There may be no row to lock yet, and two first deferrals must not overwrite each other.
  await lockName(tx, `deferral/${agentId}`);
  const rest = `WHERE scope_id = $2 AND agent_id = $1 AND kind = 'deferred' FOR NO KEY UPDATE`;
  return (await readWaits(tx, rest, [agentId, topicId ?? agentId]))[0];
}

export async function countWaits(db: Queryable): Promise<{ agent: string; kind: WaitKind; count: number }[]> {
  const { rows } = await db.query<{ agent: string; kind: WaitKind; count: number }>(
    'SELECT handle AS agent, waits.kind, count(*)::int FROM waits JOIN accounts ON accounts.id = agent_id GROUP BY 1, 2 ORDER BY 1, 2',
  );
  return rows;
}

/** A reminder or a blocker follows its work to another agent. What held the first agent says nothing of the second, and ends. */
export async function passWaits(
  tx: Transaction,
  { from, to, topicId }: { from: string; to: string; topicId?: string },
): Promise<void> {
  await tx.query(
    `UPDATE waits SET agent_id = $2
     WHERE agent_id = $1 AND kind IN ('reminder', 'blocked') AND topic_id = coalesce($3, topic_id)`,
    [from, to, topicId],
  );
  if (from !== to) await endWaits(tx, { agentId: from, topicId });
}
