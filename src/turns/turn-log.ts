import { usageJson } from '../conversations/usage-totals.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import { waitingOriginIds } from '../status/audience.js';
import { planUpdate } from '../status/update.js';
import { queuePlan } from '../status/updates.js';
import { type LogEntry, logLimits, type LogPage, type TurnSummary } from './log-entry.js';
import { fitInLog } from './log-room.js';
import { proveAgentWorks } from './trials.js';
import type { WorkflowsToWake } from './turn.js';
import { getOwnTurn, lockTurn } from './turns.js';

/** SQL over `turn_log`. An earlier release kept no size, and its compressed one stands in, since that costs no read. */
const bytesSql = 'coalesce(bytes, pg_column_size(entry))';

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
    const stored = await tx.query<{ bytes: number; bytesByKey: Record<string, number> }>(
      `SELECT coalesce(sum(${bytesSql}), 0)::float8 AS bytes,
         coalesce(json_object_agg(key, ${bytesSql}) FILTER (WHERE key = ANY ($2)), '{}') AS "bytesByKey"
       FROM turn_log WHERE turn_id = $1`,
      [turnId, entries.map(({ key }) => key)],
    );
    await tx.query(
      `INSERT INTO turn_log (turn_id, key, entry, bytes)
       SELECT $1, entry ->> 'key', entry, bytes FROM jsonb_to_recordset($2) AS kept (entry jsonb, bytes integer)
       ON CONFLICT (turn_id, key) DO UPDATE SET entry = excluded.entry, version = excluded.version, bytes = excluded.bytes`,
      [turnId, JSON.stringify(fitInLog(entries, theRow(stored)))],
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

/**
 * Those that have changed since the version `after`, in the order in which each first came. All the pages of one read
 * end at the same version, so that the next read, from the highest that was seen, misses nothing.
 */
export async function readLog(
  db: Queryable,
  turnId: string,
  { after, page, bytes }: { after: number; page?: string; bytes: number },
): Promise<LogPage> {
  const [position = 0, lastVersion] = page?.split('-') ?? [];
  const { rows } = await db.query<{ entry: LogEntry; version: number; page: string; isLast: boolean }>(
    `SELECT entry, version::float8, position || '-' || last_version AS page, position = last_position AS "isLast"
     FROM (SELECT *, sum(${bytesSql}) OVER (ORDER BY position) - ${bytesSql} AS bytes_before,
         max(version) OVER () AS last_version, max(position) OVER () AS last_position
       FROM turn_log WHERE turn_id = $1 AND version > $2::bigint AND position > $3 AND version <= coalesce($4, version)) changed
     WHERE bytes_before < $5 ORDER BY position`,
    [turnId, after, position, lastVersion, bytes],
  );
  const last = rows.at(-1);
  if (!last && (await db.query('SELECT FROM turns WHERE id = $1', [turnId])).rowCount === 0)
    throw new Refusal('not-found', `There is no turn ${turnId}.`);
  const entries = rows.map(({ entry, version }) => ({ ...entry, version }));
  return !last || last.isLast ? { entries } : { entries, nextPage: last.page };
}

/** Newest first. */
export function listTurns(db: Queryable, topicId: string, page: PageRequest = {}): Promise<Page<TurnSummary>> {
  return readPage(
    db,
    { by: ['started_at', 'turns.id'], descending: true },
    page,
    [topicId],
    ({
      key,
      rest,
    }) => `SELECT ${key}, turns.id, handle AS agent, state, error, to_json(started_at) #>> '{}' AS "startedAt", to_json(ended_at) #>> '{}' AS "endedAt",
       deferral, (SELECT ${usageJson}::jsonb || jsonb_build_object('model', max(model)) FROM turn_usage WHERE turn_id = turns.id) AS usage,
       ARRAY(SELECT DISTINCT coalesce(content ->> 'change', 'message') FROM inbox_items
         LEFT JOIN forge_notifications ON forge_notifications.id = notification_id WHERE turn_id = turns.id ORDER BY 1) AS about
     FROM turns JOIN accounts ON accounts.id = agent_id WHERE topic_id = $1 ${rest}`,
  );
}
