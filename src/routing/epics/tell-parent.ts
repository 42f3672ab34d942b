// What the epic's own topic and session are told.

import { randomUUID } from 'node:crypto';
import { doorsillAccount } from '../../accounts/account.js';
import { isPosted } from '../../conversations/messages.js';
import { postNotice } from '../../conversations/notices.js';
import type { Transaction } from '../../platform/postgres/database.js';
import { planUpdate } from '../../status/update.js';
import { queuePlan, queueUpdate } from '../../status/updates.js';
import { endCoveredTopicWaits, readTopicSpending } from '../../turns/budgets.js';
import type { EpicDecision } from './epic.js';
import { IssueGraph } from './graph.js';
import type { LockedGraph } from './graphs.js';
import type { StoredNode } from './nodes.js';
import { planOf, subIssues, summaryOf } from './words.js';

/** Shows the children as the plan, and says once why nothing new starts. Returns whether the origin has news. */
export async function tellParent(
  tx: Transaction,
  { row, topic }: LockedGraph,
  graph: IssueGraph,
  decision: EpicDecision,
): Promise<boolean> {
  const { children, refusal, hold = null } = decision;
  const originIds = row.originId ? [row.originId] : [];
  const hasPlan =
    children.length > 0 && (await queuePlan(tx, originIds, planUpdate(planOf(graph, children)))).length > 0;
  const isNews = refusal ? refusal !== row.hold : (hold === null) !== (row.hold === null) || row.isRefused;
  const beginning = `This is run as an epic, with ${subIssues(children.length)}. Each goes to an agent when its blockers are done.`;
  const [key, body] = isNews
    ? [
        `epic/hold/${randomUUID()}`,
        hold ? `The epic starts nothing new until this is mended. ${hold}` : 'The epic goes on.',
      ]
    : [`epic/begun/${row.runId}`, beginning];
  if ((hold && !isNews) || (await isPosted(tx, doorsillAccount, key))) return hasPlan;

  await postNotice(tx, topic, key, body);
  await queueUpdate(tx, originIds, { cause: key, kind: hold ? 'error' : 'progress', body, detail: { always: true } });
  return true;
}

export async function endEpic(
  tx: Transaction,
  { row, topic }: LockedGraph,
  graph: IssueGraph<StoredNode>,
  { children }: EpicDecision,
): Promise<void> {
  const { spent } = await readTopicSpending(tx, topic.id);
  const [key, body] = [`epic/ended/${row.runId}`, summaryOf(graph, children, spent)];
  await postNotice(tx, topic, key, body);
  await queueUpdate(tx, row.originId ? [row.originId] : [], {
    cause: key,
    kind: 'answer',
    body,
    detail: { always: true },
  });
  await tx.query(
    `UPDATE issue_graphs SET state = 'ended', ended_at = now(), hold = NULL, cost_usd = $2 WHERE issue_id = $1`,
    [row.id, spent],
  );
  await tx.query('UPDATE topics SET epic_topic_id = NULL WHERE epic_topic_id = $1', [topic.id]);
  await endCoveredTopicWaits(tx);
}
