// What a delegation means where issues are linked: it starts a child, begins or resumes an epic, or has to wait.

import pTimeout from 'p-timeout';
import { speaksForPersonSql } from '../../accounts/account.js';
import { findLimits } from '../../accounts/agents.js';
import { postAsDoorsill } from '../../conversations/notices.js';
import { isBeforeStop } from '../../conversations/recipients.js';
import { readTopicWork, setTopicWork } from '../../conversations/topic-work.js';
import type { ServedTopic } from '../../conversations/topics.js';
import type { Transaction } from '../../platform/postgres/database.js';
import { firstRow, known, type Statement } from '../../platform/postgres/statement.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import type { GraphIssue } from '../../providers/issue-graph.js';
import { type OriginEvent, providerOf } from '../../providers/origin-event.js';
import { trackerProvider } from '../../providers/provider.js';
import { stopIfEpicIsStopped } from '../stop-topic.js';
import { holdOrRelease, isLabelledEpic, keepFromAgent } from './blockers.js';
import { type Brief, briefText } from './brief.js';
import type { Stack } from './graph.js';
import { askForRead, putGraph } from './graphs.js';
import { databaseTime, storeIssues, updateNode } from './nodes.js';
import type { GraphReader } from './read-graph.js';

export type Linked =
  | { childOf: string }
  | { resumes: string }
  /** With no `issues`, which are it and its blockers, the tracker did not answer in time. */
  | { issueId: string; settings: EpicSettings; issues?: GraphIssue[] };

/** How a delegated issue stands to the epics that are known. */
export interface EpicRole {
  issueId: string;
  childOf: string | null;
  isRunning: boolean;
}

/** Nothing for any other prompt than the delegation of a tracker's issue. */
export function selectEpicRole(event: OriginEvent): Statement<EpicRole | undefined> {
  if (event.prompt.role !== 'delegation' || !event.issue || providerOf(event) !== trackerProvider)
    return known(undefined);
  return firstRow<EpicRole>(
    `SELECT $1::text AS "issueId",
       (SELECT graph_id FROM graph_issues WHERE issue_id = $1 AND brief IS NOT NULL) AS "childOf",
       EXISTS (SELECT FROM issue_graphs WHERE issue_id = $1 AND state = 'running') AS "isRunning"`,
    [event.issue.id],
  );
}

/** Undefined for a prompt that simply goes to its agent. The tracker is read only if a setting asks for that. */
export async function findLinks(
  graphs: GraphReader['graphs'],
  { issueId, childOf, isRunning }: EpicRole,
  { settings, timeoutMs }: { settings: EpicSettings; timeoutMs: number },
): Promise<Linked | undefined> {
  if (childOf) return { childOf };
  if (isRunning) return { resumes: issueId };
  if (!settings.waitsForBlockers && !settings.label) return undefined;

  async function readWithBlockers(): Promise<GraphIssue[]> {
    const [issue] = await graphs.readIssues([issueId], timeoutMs);
    const blockerIds = (settings.waitsForBlockers && issue?.blockerIds) || [];
    if (!issue || (blockerIds.length === 0 && !isLabelledEpic(issue))) return [];
    return [issue, ...(await graphs.readIssues(blockerIds, timeoutMs))];
  }
  const issues = await pTimeout(readWithBlockers(), { milliseconds: timeoutMs }).catch(() => undefined);
  return issues?.length === 0 ? undefined : { issueId, settings, issues };
}

/** For a delegation that has just been posted in its locked topic. A child's epic was locked before all else. */
export async function followLinks(
  tx: Transaction,
  topic: ServedTopic,
  { event, messageId }: { event: OriginEvent; messageId: string },
  linked: Linked,
): Promise<void> {
  const originId = event.sessionId;
  if ('childOf' in linked) return joinEpic(tx, topic, linked.childOf, event.issue?.id ?? '');
  if ('resumes' in linked) {
    await keepFromAgent(tx, messageId);
    await tx.query('UPDATE issue_graphs SET origin_id = $2 WHERE issue_id = $1', [linked.resumes, originId]);
    await askForRead(tx, linked.resumes);
    return;
  }
  const { issueId: id, settings, issues } = linked;
  const isEpic = issues?.[0] !== undefined && isLabelledEpic(issues[0]);
  // Webhooks come in any order, so the stop or the reply that ends the wait may be here already.
  if (!isEpic && (isBeforeStop(event.prompt.writtenAt, topic) || (await hasReplyAfter(tx, messageId)))) return;

  const row = { id, topicId: topic.id, originId, messageId };
  await putGraph(tx, { ...row, state: 'blocked' });
  if (issues) await storeIssues(tx, id, issues, { since: await databaseTime(tx), isWhole: true });
  await holdOrRelease(tx, row, topic, settings);
}

async function hasReplyAfter(tx: Transaction, messageId: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    `SELECT FROM messages delegation JOIN messages reply USING (topic_id) JOIN accounts ON accounts.id = reply.author_id
     WHERE delegation.id = $1 AND reply.source_at > delegation.source_at AND ${speaksForPersonSql} LIMIT 1`,
    [messageId],
  );
  return rowCount === 1;
}

async function joinEpic(tx: Transaction, topic: ServedTopic, graphId: string, issueId: string): Promise<void> {
  const { rows } = await tx.query<{ brief: Brief; stack: Stack | null; epicTopicId: string; isLive: boolean }>(
    `SELECT brief, stack, topic_id AS "epicTopicId", state = 'running' AS "isLive"
     FROM graph_issues node JOIN issue_graphs graph ON graph.issue_id = graph_id
     WHERE graph_id = $1 AND node.issue_id = $2 AND brief IS NOT NULL`,
    [graphId, issueId],
  );
  if (!rows[0]) return;

  const { brief, stack, epicTopicId, isLive } = rows[0];
  await updateNode(tx, graphId, issueId, { brief: null });
  const text = briefText(brief, await findLimits(tx, topic.agentId));
  await postAsDoorsill(tx, topic, { clientRequestId: `epic/${graphId}/brief/${issueId}`, text });
  if (stack && (await readTopicWork(tx, topic.id)).reposReason === null)
    await setTopicWork(tx, topic.id, { repos: { value: [stack.repo], reason: `It is built on ${stack.pull}.` } });
  if (!isLive) return;

  await tx.query('UPDATE topics SET epic_topic_id = $2 WHERE id = $1', [topic.id, epicTopicId]);
  await stopIfEpicIsStopped(tx, topic.id);
}
