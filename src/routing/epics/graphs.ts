import { lockTopic, type ServedTopic } from '../../conversations/topics.js';
import { msAgoSql, prepared, type Queryable, type Transaction } from '../../platform/postgres/database.js';
import { storable } from '../../platform/text.js';
import type { IssueChange } from '../../providers/issue-graph.js';

export interface GraphRow {
  id: string;
  topicId: string;
  state: 'blocked' | 'proposed' | 'running' | 'ended';
  runId: string;
  originId: string | null;
  messageId: string | null;
  stacks: boolean | null;
  needsRead: boolean;
  /** Null before its first read. */
  readMsAgo: number | null;
  checksEnd: boolean;
  hold: string | null;
  isRefused: boolean;
}

export async function findGraph(db: Queryable, id: string): Promise<GraphRow | undefined> {
  const { rows } = await db.query<GraphRow>(
    `SELECT issue_id AS id, topic_id AS "topicId", state, run_id AS "runId", origin_id AS "originId", message_id AS "messageId",
       stacks, read_asked_at IS NOT NULL AS "needsRead", ${msAgoSql('read_at')} AS "readMsAgo", checks_end AS "checksEnd",
       hold, is_refused AS "isRefused"
     FROM issue_graphs WHERE issue_id = $1`,
    [id],
  );
  return rows[0];
}

export interface LockedGraph {
  row: GraphRow;
  topic: ServedTopic;
}

/** All that changes a graph takes turns on its topic's lock, which comes before those of its children. */
export async function lockGraph(tx: Transaction, id: string): Promise<LockedGraph | undefined> {
  const seen = await findGraph(tx, id);
  const topic = seen && (await lockTopic(tx, seen.topicId));
  const row = topic && (await findGraph(tx, id));
  return topic && row && { row, topic };
}

type NewGraph = Pick<GraphRow, 'id' | 'topicId' | 'state' | 'originId' | 'messageId'> & { stacks?: boolean };

/** Begins a graph, or another run of one. It keeps what it has started, so nothing starts twice. */
export async function putGraph(tx: Transaction, graph: NewGraph): Promise<void> {
  const { id, topicId, state, originId, messageId, stacks } = graph;
  await tx.query(
    `INSERT INTO issue_graphs (issue_id, topic_id, state, origin_id, message_id, stacks) VALUES ($1, $2, $3, $4, $5, $6)
     ON CONFLICT (issue_id) DO UPDATE SET
       state = $3,
       origin_id = $4,
       message_id = $5,
       stacks = $6,
       run_id = excluded.run_id,
       read_asked_at = excluded.read_asked_at,
       checks_end = false,
       headline = NULL,
       hold = NULL,
       is_refused = false,
       created_at = now(),
       ended_at = NULL`,
    [id, topicId, state, originId, messageId, stacks],
  );
  await tx.query('INSERT INTO graph_issues (graph_id, issue_id) VALUES ($1, $1) ON CONFLICT DO NOTHING', [id]);
}

export async function deleteGraph(tx: Transaction, id: string): Promise<void> {
  await tx.query('DELETE FROM issue_graphs WHERE issue_id = $1', [id]);
}

/** Has one graph read whole, or all that are neither ended nor stopped. Returns their topics. */
export async function askForRead(db: Queryable, id?: string): Promise<string[]> {
  const { rows } = await db.query<{ topicId: string }>(
    `UPDATE issue_graphs SET read_asked_at = clock_timestamp()
     WHERE issue_id = $1 OR ($1 IS NULL AND state <> 'ended' AND NOT (SELECT is_stopped FROM topics WHERE id = topic_id))
     RETURNING topic_id AS "topicId"`,
    [id],
  );
  return rows.map(({ topicId }) => topicId);
}

const graphsOfChange = `SELECT DISTINCT graph_id, topic_id FROM graph_issues JOIN issue_graphs graph ON graph.issue_id = graph_id
  WHERE (state IN ('blocked', 'running') AND graph_issues.issue_id = $1) OR (state = 'running' AND graph_issues.issue_id = $2)`;

export async function isInAnyGraph(db: Queryable, { id, parentId }: IssueChange): Promise<boolean> {
  return (await db.query(prepared(`${graphsOfChange} LIMIT 1`), [id, parentId])).rowCount === 1;
}

/** Has the issue read again by each graph that has it or its parent. Returns their topics. */
export async function noteIssueChange(db: Queryable, { id, parentId }: IssueChange): Promise<string[]> {
  const { rows } = await db.query<{ topicId: string }>(
    `WITH graphs AS (${graphsOfChange}),
       noted AS (
         INSERT INTO graph_issues (graph_id, issue_id, read_asked_at) SELECT graph_id, $1, clock_timestamp() FROM graphs
         ON CONFLICT (graph_id, issue_id) DO UPDATE SET read_asked_at = excluded.read_asked_at)
     SELECT topic_id AS "topicId" FROM graphs`,
    [id, parentId],
  );
  return rows.map(({ topicId }) => topicId);
}

/** With null, the trouble is over. Returns how many calls have failed in a row. */
export async function noteTrouble(db: Queryable, id: string, trouble: string | null): Promise<number> {
  const { rows } = await db.query<{ failures: number }>(
    `UPDATE issue_graphs SET trouble = $2, failures = CASE WHEN $2::text IS NULL THEN 0 ELSE failures + 1 END
     WHERE issue_id = $1 AND coalesce(trouble, $2) IS NOT NULL RETURNING failures`,
    [id, trouble && storable(trouble)],
  );
  return rows[0]?.failures ?? 0;
}
