import { usageJson } from '../conversations/usage-totals.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';
import { waitingOriginIds } from '../status/audience.js';
import { planUpdate } from '../status/update.js';
import { queuePlan } from '../status/updates.js';
import { type LogEntry, logLimits, type TurnSummary } from './log-entry.js';
import { proveAgentWorks } from './trials.js';
import type { WorkflowsToWake } from './turn.js';
import { getOwnTurn, lockTurn } from './turns.js';

/** An entry replaces the one with its key, so a repeat is harmless. A turn that has ended still takes its last ones. */
export function appendToLog(
  db: Database,
  agentId: string,
  turnId: string,
  entries: LogEntry[],
): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const { topicId } = await getOwnTurn(tx, turnId, agentId);
    // Versions then rise in the order of commits, and the turn cannot end meanwhile.
    const isOpen = (await lockTurn(tx, turnId))?.state === 'open';
    const latest = [...new Map(entries.map((entry) => [entry.key, entry])).values()];
    await tx.query(
      `INSERT INTO turn_log (turn_id, key, entry) SELECT $1, entry ->> 'key', entry FROM jsonb_array_elements($2) entry
       ON CONFLICT (turn_id, key) DO UPDATE SET entry = excluded.entry, version = excluded.version`,
      [turnId, JSON.stringify(latest)],
    );
    const { count } = theRow(
      await tx.query<{ count: number }>('SELECT count(*)::int FROM turn_log WHERE turn_id = $1', [turnId]),
    );
    if (count > logLimits.entriesPerTurn) {
      throw new Refusal('invalid', `entries: A turn's log holds at most ${logLimits.entriesPerTurn}.`);
    }
    const plan = planUpdate(entries.findLast((entry) => entry.kind === 'plan')?.steps ?? []);
    // Some agents narrate their model's errors, so only these show that it answers.
    const isWork = entries.some(({ kind }) => kind === 'tool_call' || kind === 'plan');
    const topicIds = isOpen && isWork && (await proveAgentWorks(tx, agentId, turnId)) ? [topicId] : [];
    if (!plan.detail?.steps?.length) return { topicIds };
    const originIds = await (isOpen ? waitingOriginIds(tx, topicId, agentId) : justServed(tx, turnId));
    return { topicIds, originIds: await queuePlan(tx, originIds, plan) };
  });
}

/** A turn's last plan can come just after its completion. It stands unless a later turn has made one. */
async function justServed(db: Queryable, turnId: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT DISTINCT unnest(linear_session_ids) AS id FROM turns JOIN inbox_items item ON item.turn_id = turns.id
     WHERE turns.id = $1 AND turns.state = 'completed' AND item.topic_id = turns.topic_id AND NOT EXISTS (
       SELECT FROM turns later JOIN turn_log ON turn_log.turn_id = later.id
       WHERE later.topic_id = turns.topic_id AND later.started_at > turns.started_at AND entry ->> 'kind' = 'plan')`,
    [turnId],
  );
  return rows.map(({ id }) => id);
}

/** Those that have changed since `afterVersion`, in the order in which each first came. */
export async function readLog(
  db: Queryable,
  turnId: string,
  afterVersion: number,
): Promise<(LogEntry & { version: number })[]> {
  const { rows } = await db.query<{ entry: LogEntry; version: number }>(
    'SELECT entry, version::float8 FROM turn_log WHERE turn_id = $1 AND version > $2::bigint ORDER BY position',
    [turnId, afterVersion],
  );
  if (rows.length === 0 && (await db.query('SELECT FROM turns WHERE id = $1', [turnId])).rowCount === 0)
    throw new Refusal('not-found', `There is no turn ${turnId}.`);
  return rows.map(({ entry, version }) => ({ ...entry, version }));
}

/** Newest first. */
export async function listTurns(db: Queryable, topicId: string): Promise<TurnSummary[]> {
  const { rows } = await db.query<TurnSummary>(
    `SELECT turns.id, handle AS agent, state, error, to_json(started_at) #>> '{}' AS "startedAt", to_json(ended_at) #>> '{}' AS "endedAt",
       deferral, (SELECT ${usageJson}::jsonb || jsonb_build_object('model', max(model)) FROM turn_usage WHERE turn_id = turns.id) AS usage,
       ARRAY(SELECT DISTINCT coalesce(content ->> 'change', 'message') FROM inbox_items
         LEFT JOIN forge_notifications ON forge_notifications.id = notification_id WHERE turn_id = turns.id ORDER BY 1) AS about
     FROM turns JOIN accounts ON accounts.id = agent_id WHERE topic_id = $1 ORDER BY started_at DESC LIMIT 50`,
    [topicId],
  );
  return rows;
}
