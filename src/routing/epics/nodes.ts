// The issues of a graph, each with what Doorsill knows of the work on it.

import type { Ask } from '../../conversations/ask.js';
import { msAgoSql, prepared, type Queryable, theRow, type Transaction } from '../../platform/postgres/database.js';
import { readinessWords } from '../../platform/shared/readiness.js';
import type { GraphIssue } from '../../providers/issue-graph.js';
import { codeProvider } from '../../providers/provider.js';
import { holdsSql, waitRankSql } from '../../status/waiting.js';
import { readinessColumns, withOwnCursors } from '../../subscriptions/read-readiness.js';
import { type ReadinessFacts, readinessOf } from '../../subscriptions/readiness.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { Brief } from './brief.js';
import { type GraphNode, IssueGraph, type Pull, type Stack } from './graph.js';

export interface StoredNode extends GraphNode {
  costUsd: number | null;
  hasUnknownCost: boolean;
  startAskedAt: Date | null;
  triedMsAgo: number | null;
  ask: Pick<Ask, 'id' | 'state' | 'answers'> | null;
}

type NodeRow = Omit<StoredNode, 'pulls' | 'start' | 'isTakenElsewhere'> & {
  isDelegated: boolean;
  isStartedElsewhere: boolean;
};

/** SQL: a turn in the topic reported no cost, so that a total is only a lower bound. */
export const hasUnknownCostSql = (topicId: string): string =>
  `(SELECT count(*) > count(cost_usd) FROM turn_usage WHERE turn_usage.topic_id = ${topicId})`;

export async function loadGraph(db: Queryable, id: string): Promise<IssueGraph<StoredNode>> {
  const { rows } = await db.query<NodeRow>(
    prepared(`SELECT facts AS issue, is_skipped AS "isSkipped", refusal, stack, stack_check AS "stackCheck",
       start_asked_at AS "startAskedAt", ${msAgoSql('tried_at')} AS "triedMsAgo",
       EXISTS (SELECT FROM origins WHERE issue_id = node.issue_id AND is_delegation AND topic_id IS NOT NULL) AS "isDelegated",
       EXISTS (SELECT FROM graph_issues WHERE issue_id = node.issue_id AND graph_id <> $1 AND start_asked_at IS NOT NULL) AS "isStartedElsewhere",
       (SELECT json_build_object('id', id, 'state', state, 'answers', answers) FROM asks WHERE id = ask_id) AS ask,
       (SELECT sum(cost_usd) FROM turn_usage WHERE topic_id = issues.topic_id)::float8 AS "costUsd",
       ${hasUnknownCostSql('issues.topic_id')} AS "hasUnknownCost",
       (SELECT json_build_object('id', id,
           'stoppedBy', CASE WHEN is_stopped THEN CASE WHEN stopped_at = (stop ->> 'at')::timestamptz THEN 'epic' ELSE 'person' END END,
           'isParked', EXISTS (SELECT FROM inbox_items WHERE topic_id = topics.id AND state = 'parked'),
           'hasWork', EXISTS (SELECT FROM inbox_items WHERE topic_id = topics.id AND state IN ('pending', 'leased')),
           'isAsking', EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND state = 'open'),
           'wait', (SELECT reason FROM waits, channels WHERE channels.id = channel_id
             AND ${holdsSql('channels.agent_id', 'topics.id')} ORDER BY ${waitRankSql} LIMIT 1))
         FROM topics WHERE id = issues.topic_id) AS topic
     FROM graph_issues node LEFT JOIN issues ON issues.id = node.issue_id
     WHERE graph_id = $1 AND facts IS NOT NULL`),
    [id],
  );
  const pulls = await readPulls(
    db,
    rows.flatMap(({ topic }) => topic?.id ?? []),
  );
  const nodes = rows.map(({ isDelegated, isStartedElsewhere, ...row }): StoredNode => ({
    ...row,
    start: row.startAskedAt === null ? 'none' : isDelegated ? 'made' : 'asked',
    isTakenElsewhere: isDelegated || isStartedElsewhere,
    pulls: pulls.flatMap(({ topicId, pull }) => (topicId === row.topic?.id ? pull : [])),
  }));
  return new IssueGraph(id, nodes);
}

async function readPulls(db: Queryable, topicIds: string[]): Promise<{ topicId: string; pull: Pull }[]> {
  const { rows } = await db.query<ReadinessFacts & { topicId: string; closedAt: Date | null }>(
    prepared(`SELECT ${readinessColumns}, topic_id AS "topicId", closed_at AS "closedAt" FROM ${withOwnCursors}
     WHERE topic_id = ANY ($1) ORDER BY own.created_at`),
    [topicIds],
  );
  return rows.map(({ topicId, closedAt, ...facts }) => {
    const { address, state, head = null, base = null } = facts.snapshot.fields;
    const readiness = readinessOf(facts);
    const hasPassed = readiness?.state === 'ready' || readiness?.state === 'waiting_for_review';
    const pull: Pull = {
      ...address,
      name: artifactName(codeProvider, address),
      state: state?.state ?? 'open',
      head,
      base,
      endedAt: closedAt?.getTime() ?? null,
      readiness: readiness && readinessWords[readiness.state],
      isGreen: hasPassed && head !== null && !facts.snapshot.conflict,
    };
    return { topicId, pull };
  });
}

export async function listChangedIds(db: Queryable, graphId: string): Promise<string[]> {
  const query = 'SELECT issue_id AS id FROM graph_issues WHERE graph_id = $1 AND read_asked_at IS NOT NULL';
  return (await db.query<{ id: string }>(query, [graphId])).rows.map(({ id }) => id);
}

/** `since` is when the read began, by the database's clock. What was asked for after that is still to be read. */
export async function storeIssues(
  tx: Transaction,
  graphId: string,
  issues: GraphIssue[],
  { since, isWhole }: { since: string; isWhole: boolean },
): Promise<void> {
  await tx.query(
    `INSERT INTO graph_issues AS known (graph_id, issue_id, facts)
     SELECT $1, issue ->> 'id', issue - 'description' FROM jsonb_array_elements($2) issue
     ON CONFLICT (graph_id, issue_id) DO UPDATE SET
       facts = excluded.facts,
       read_asked_at = CASE WHEN known.read_asked_at > $3 THEN known.read_asked_at END`,
    [graphId, JSON.stringify(issues), since],
  );
  if (!isWhole) return;
  await tx.query(
    `UPDATE issue_graphs SET read_at = $2, read_asked_at = CASE WHEN read_asked_at > $2 THEN read_asked_at END
     WHERE issue_id = $1`,
    [graphId, since],
  );
}

export async function databaseTime(db: Queryable): Promise<string> {
  return theRow(await db.query<{ now: string }>('SELECT clock_timestamp()::text AS now')).now;
}

interface NodeChange {
  brief?: Brief | null;
  refusal?: string;
  stack?: Stack | null;
  stack_check?: GraphNode['stackCheck'];
  ask_id?: string | null;
  is_skipped?: boolean;
  start_asked_at?: string;
}

export async function updateNode(db: Queryable, graphId: string, id: string, change: NodeChange): Promise<void> {
  const assignments = Object.keys(change).map((column, index) => `${column} = $${index + 3}`);
  await db.query(`UPDATE graph_issues SET ${assignments.join(', ')} WHERE graph_id = $1 AND issue_id = $2`, [
    graphId,
    id,
    ...Object.values(change),
  ]);
}
