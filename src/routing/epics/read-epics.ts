import { topicJson } from '../../conversations/topics.js';
import { Refusal } from '../../platform/failures.js';
import type { Queryable } from '../../platform/postgres/database.js';
import { readPage } from '../../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../../platform/shared/lists.js';
import { topicCostSql, topicLimitSql } from '../../turns/budgets.js';
import { hasUnknownCostSql } from './nodes.js';
import type { Epic, EpicIssue, EpicSummary } from './view.js';

const epicJson = `json_build_object('id', graph.issue_id, 'identifier', coalesce(identifier, graph.issue_id),
    'title', coalesce(title, ''), 'url', url, 'topic', ${topicJson}, 'headline', headline, 'hold', hold, 'trouble', trouble,
    'state', CASE WHEN state <> 'running' THEN state WHEN is_stopped THEN 'stopped' WHEN is_refused THEN 'refused' ELSE state END,
    'costUsd', CASE WHEN state = 'ended' THEN cost_usd ELSE ${topicCostSql('graph.topic_id')} END,
    'hasUnknownCost', (SELECT count(*) > 0 FROM graph_issues node JOIN issues part ON part.id = node.issue_id
      WHERE graph_id = graph.issue_id AND shown -> 'isOutside' IS DISTINCT FROM 'true' AND ${hasUnknownCostSql('part.topic_id')}),
    'budgetUsd', ${topicLimitSql('graph.topic_id', 'NULL')}, 'startedAt', graph.created_at, 'endedAt', ended_at)`;
const epics = `issue_graphs graph JOIN topics ON topics.id = graph.topic_id JOIN issues ON issues.id = graph.issue_id
  WHERE state <> 'blocked'`;

/** Those that have not ended first, then the newest. With a topic, those whose parent or child it is about. */
export async function listEpics(
  db: Queryable,
  { topicId, ...page }: PageRequest & { topicId?: string },
): Promise<Page<EpicSummary>> {
  const order = { by: [`state <> 'ended'`, 'graph.created_at', 'graph.issue_id'], descending: true };
  const found = await readPage<{ epic: EpicSummary }>(
    db,
    order,
    page,
    [topicId],
    ({
      key,
      rest,
    }) => `SELECT ${key}, ${epicJson} AS epic FROM ${epics} AND ($1::uuid IS NULL OR graph.issue_id = ANY (ARRAY(
       SELECT issue_id FROM issue_graphs WHERE topic_id = $1
       UNION SELECT graph_id FROM graph_issues JOIN issues child ON child.id = issue_id
       WHERE child.topic_id = $1 AND shown -> 'isOutside' = 'false'))) ${rest}`,
  );
  return mapPage(found, ({ epic }) => epic);
}

/** By its parent issue's UUID, or by the identifier that it last had. */
export async function getEpic(db: Queryable, name: string): Promise<Epic> {
  const found = await db.query<{ epic: EpicSummary }>(
    `SELECT ${epicJson} AS epic FROM ${epics} AND (issues.id = $1 OR lower(identifier) = lower($1)) ORDER BY described_at DESC LIMIT 1`,
    [name],
  );
  const epic = found.rows[0]?.epic;
  if (!epic) throw new Refusal('not-found', `${name} is not an epic. \`doorsill epic list\` shows those there are.`);

  const { rows } = await db.query<{ issue: EpicIssue }>(
    `SELECT (shown - 'rank') || jsonb_build_object('id', issue_id, 'identifier', facts -> 'identifier', 'title', facts -> 'title',
       'url', facts -> 'url', 'parentId', facts -> 'parentId', 'stackedOn', stack -> 'pull',
       'topic', (SELECT ${topicJson} FROM topics WHERE id = issues.topic_id),
       'hasUnknownCost', ${hasUnknownCostSql('issues.topic_id')},
       'costUsd', (SELECT sum(cost_usd) FROM turn_usage WHERE topic_id = issues.topic_id)) AS issue
     FROM graph_issues LEFT JOIN issues ON issues.id = issue_id
     WHERE graph_id = $1 AND shown IS NOT NULL AND facts IS NOT NULL ORDER BY shown -> 'rank'`,
    [epic.id],
  );
  return { ...epic, issues: rows.map(({ issue }) => issue) };
}
