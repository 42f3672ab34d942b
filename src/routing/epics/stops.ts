// A stop of an epic takes its children's work away, and a reply gives it back.

import { postAsDoorsill } from '../../conversations/notices.js';
import { lockTopic } from '../../conversations/topics.js';
import { theRow, type Transaction } from '../../platform/postgres/database.js';
import { latestOriginIds } from '../../status/audience.js';
import { progressOf } from './child.js';
import { IssueGraph } from './graph.js';

interface TakenWork {
  itemIds: string[];
  /** It had a question open, or a reminder set. Neither can be put back. */
  wasAwaiting: boolean;
}

/** The children that a stop of this epic has to reach, or only the one that is named. A finished one is left in peace. */
export async function listStoppableChildren(tx: Transaction, epicTopicId: string, only?: string): Promise<string[]> {
  const { rows } = await tx.query<{ id: string }>(
    `SELECT topics.id FROM topics JOIN issues ON issues.topic_id = topics.id
       JOIN issue_graphs graph ON graph.topic_id = epic_topic_id
       JOIN graph_issues node ON graph_id = graph.issue_id AND node.issue_id = issues.id
     WHERE epic_topic_id = $1 AND topics.id = coalesce($2, topics.id) AND NOT is_stopped AND shown -> 'isOutside' = 'false' AND (
       shown ->> 'state' <> 'done'
       OR EXISTS (SELECT FROM inbox_items WHERE topic_id = topics.id AND state IN ('pending', 'leased')))
     ORDER BY topics.id`,
    [epicTopicId, only],
  );
  return rows.map(({ id }) => id);
}

/** What a stop is about to drop in a locked topic. */
export async function readWorkAtStake(tx: Transaction, topicId: string): Promise<TakenWork> {
  const result = await tx.query<TakenWork>(
    `SELECT EXISTS (SELECT FROM asks WHERE topic_id = $1 AND state = 'open' AND waiting_turn_id IS NULL)
         OR EXISTS (SELECT FROM waits WHERE topic_id = $1 AND kind = 'reminder') AS "wasAwaiting",
       ARRAY(SELECT id::text FROM inbox_items
         WHERE topic_id = $1 AND state IN ('pending', 'leased') AND message_id IS NOT NULL) AS "itemIds"`,
    [topicId],
  );
  return theRow(result);
}

/** With the time of the stop, by which a person's own later stop is told from it. */
export async function noteChildStopped(tx: Transaction, topicId: string, work: TakenWork): Promise<void> {
  await tx.query(
    `UPDATE graph_issues node SET stop = $2::jsonb || jsonb_build_object('at', stopped_at)
     FROM topics JOIN issues ON issues.topic_id = topics.id JOIN issue_graphs graph ON graph.topic_id = epic_topic_id
     WHERE topics.id = $1 AND graph_id = graph.issue_id AND node.issue_id = issues.id`,
    [topicId, work],
  );
}

/** Resumes the unfinished children that the epic's stop is still the last word on. Returns their topics. */
export async function resumeChildren(tx: Transaction, graph: IssueGraph): Promise<string[]> {
  const graphId = graph.rootId;
  const { rows } = await tx.query<{ id: string; topicId: string; stop: TakenWork & { at: string } }>(
    `SELECT id, topic_id AS "topicId", stop FROM graph_issues JOIN issues ON issues.id = issue_id
     WHERE graph_id = $1 AND stop IS NOT NULL ORDER BY topic_id`,
    [graphId],
  );
  for (const { id, topicId, stop } of rows) {
    const node = graph.members.find(({ issue }) => issue.id === id);
    const { state = 'skipped' } = (node && progressOf(graph, node)) ?? {};
    if (['done', 'skipped', 'cancelled'].includes(state)) continue;

    const topic = await lockTopic(tx, topicId);
    const { rowCount } = await tx.query(
      'UPDATE topics SET is_stopped = false WHERE id = $1 AND is_stopped AND stopped_at = $2',
      [topicId, stop.at],
    );
    if (rowCount === 0) continue;

    await tx.query(
      `UPDATE inbox_items SET state = 'pending', agent_id = coalesce((SELECT id FROM agents WHERE id = agent_id), $2)
       WHERE id = ANY ($1) AND state = 'dropped'`,
      [stop.itemIds, topic.agentId],
    );
    const question = ' The stop withdrew your open questions and reminders. Make again any that you need.';
    await postAsDoorsill(tx, topic, {
      clientRequestId: `epic/resumed/${topicId}/${stop.at}`,
      text: `The epic was resumed, and so is this.${stop.wasAwaiting ? question : ''}`,
      ...(stop.wasAwaiting ? { originIds: await latestOriginIds(tx, topicId) } : { onlyTo: [] }),
    });
  }
  if (rows.length > 0)
    await tx.query('UPDATE graph_issues SET stop = NULL WHERE graph_id = $1 AND stop IS NOT NULL', [graphId]);
  return rows.map(({ topicId }) => topicId);
}
