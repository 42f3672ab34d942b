// Holds a delegation while its issue has an open blocker, or until it is known to be an epic.

import type { ServedTopic } from '../../conversations/topics.js';
import { type Database, type Transaction, transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { shorten } from '../../platform/text.js';
import type { GraphIssue } from '../../providers/issue-graph.js';
import { trackerName } from '../../providers/provider.js';
import { workStarted } from '../../status/update.js';
import { queueUpdate } from '../../status/updates.js';
import { endWaits, putWait } from '../../turns/waits.js';

import { stopIfEpicIsStopped } from '../stop-topic.js';
import { stillBlocks } from './done.js';
import { deleteGraph, type GraphRow, lockGraph, putGraph } from './graphs.js';
import type { Advance } from './next-steps.js';
import { listChangedIds, loadGraph } from './nodes.js';

const unread = `${trackerName} could not be read in time, so it is not yet known whether this issue has blockers or is an epic.`;

/** Safe to repeat: it decides anew from the rows. */
export function advanceBlocked(db: Database, id: string, settings: EpicSettings): Promise<Advance> {
  return transaction(db, async (tx) => {
    const locked = await lockGraph(tx, id);
    if (locked?.row.state !== 'blocked') return { next: null, toWake: {} };

    const { row, topic } = locked;
    // A reply or a stop has ended the wait.
    if (!topic.isBlocked) await deleteGraph(tx, id);
    else if (row.needsRead || (await listChangedIds(tx, id)).length > 0)
      return { next: { steps: ['readGraph'] }, toWake: {} };
    else if (await holdOrRelease(tx, row, topic, settings)) return { next: { steps: [] }, toWake: {} };
    return { next: null, toWake: { topicIds: [topic.id] } };
  });
}

/** Lets the delegation go to its agent, makes it an epic, or holds it. Returns whether it is held. */
export async function holdOrRelease(
  tx: Transaction,
  row: Pick<GraphRow, 'id' | 'topicId' | 'originId' | 'messageId'>,
  topic: ServedTopic,
  { waitsForBlockers }: EpicSettings,
): Promise<boolean> {
  const graph = await loadGraph(tx, row.id);
  const issue = graph.get(row.id)?.issue;
  const isEpic = issue !== undefined && isLabelledEpic(issue);
  const blockers = issue?.blockerIds.filter((id) => waitsForBlockers && stillBlocks(graph, id)) ?? [];
  if (!issue || (!isEpic && blockers.length > 0)) {
    const names = graph.byName(blockers).map((id) => graph.nameOf(id));
    const reason = issue ? shorten(`It is blocked by ${names.join(', ')}.`, 500) : unread;
    await putWait(tx, { kind: 'blocked', reason, agentId: topic.agentId, topicId: topic.id });
    return true;
  }
  await endWaits(tx, { topicId: topic.id, kind: 'blocked' });
  if (isEpic) {
    await keepFromAgent(tx, row.messageId);
    await beginEpic(tx, row);
  } else await deleteGraph(tx, row.id);
  await stopIfEpicIsStopped(tx, topic.id);
  return false;
}

export function isLabelledEpic({ hasEpicLabel, hasChildren }: GraphIssue): boolean {
  return hasEpicLabel && hasChildren;
}

/** An epic's own delegation is for Doorsill. An agent that got it would do all the work itself. */
export async function keepFromAgent(tx: Transaction, messageId: string | null): Promise<void> {
  await tx.query(`DELETE FROM inbox_items WHERE message_id = $1 AND state = 'pending'`, [messageId]);
}

export async function beginEpic(
  tx: Transaction,
  { id, topicId, originId, stacks }: Pick<GraphRow, 'id' | 'topicId' | 'originId'> & { stacks?: boolean | null },
): Promise<void> {
  await putGraph(tx, { id, topicId, originId, state: 'running', messageId: null, stacks: stacks ?? undefined });
  await queueUpdate(tx, originId ? [originId] : [], workStarted);
}
