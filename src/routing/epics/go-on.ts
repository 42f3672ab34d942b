// Asks a person whether an epic goes on without a child that failed or was cancelled.

import { randomUUID } from 'node:crypto';
import type { Ask } from '../../conversations/ask.js';
import { postNotice } from '../../conversations/notices.js';
import { Refusal } from '../../platform/failures.js';
import { type Database, type Transaction, transaction } from '../../platform/postgres/database.js';
import { canSkip } from '../../platform/shared/epic.js';
import { inlineCode } from '../../platform/text.js';
import { askAsDoorsill } from '../../turns/ask-as-doorsill.js';
import type { WorkflowsToWake } from '../../turns/turn.js';
import { progressOf } from './child.js';
import { type EpicDecision, heldBy } from './epic.js';
import { IssueGraph } from './graph.js';
import { type LockedGraph, lockGraph } from './graphs.js';
import { loadGraph, type StoredNode, updateNode } from './nodes.js';

const goOn = 'Go on without it';
const keepWaiting = 'Wait for it';

/** Acts on the answers that have come. Returns whether any child is newly left out. */
export async function takeAnswers(tx: Transaction, graph: IssueGraph<StoredNode>): Promise<boolean> {
  const leftOut = graph.members.filter(({ ask, isSkipped }) => !isSkipped && ask?.answers?.[0] === goOn);
  for (const { issue } of leftOut) await updateNode(tx, graph.rootId, issue.id, { is_skipped: true });
  return leftOut.length > 0;
}

/**
 * Asks about one child at a time, since a session shows one question. Any other answer means that the epic waits,
 * until the child has recovered and failed anew. Returns whether a question was asked or withdrawn.
 */
export async function askAboutChildren(
  tx: Transaction,
  { row, topic }: LockedGraph,
  graph: IssueGraph<StoredNode>,
  { inDoubt, children }: Pick<EpicDecision, 'inDoubt' | 'children'>,
): Promise<boolean> {
  const moot = graph.nodes.filter(({ ask, issue }) => ask && !inDoubt.includes(issue.id));
  for (const { issue, ask } of moot) {
    await tx.query(`UPDATE asks SET state = 'abandoned' WHERE id = $1 AND state = 'open'`, [ask?.id]);
    await updateNode(tx, row.id, issue.id, { ask_id: null });
  }
  const stateOf = (id: string): Ask['state'] => graph.get(id)?.ask?.state ?? 'abandoned';
  const next = children.find(({ id }) => inDoubt.includes(id) && stateOf(id) === 'abandoned');
  if (!next || inDoubt.some((id) => stateOf(id) === 'open')) return moot.length > 0;

  const held = heldBy(graph, next.id, children).map(({ id }) => graph.nameOf(id));
  const text = [
    `${graph.nameOf(next.id)} ${inlineCode(graph.get(next.id)?.issue.title ?? '')} is not getting done. ${next.reason}`,
    held.length > 0 ? `It holds ${held.join(', ')}.` : [],
    'Should the epic go on without it?',
  ];
  const askId = await askAsDoorsill(tx, topic, {
    key: `epic/ask/${randomUUID()}`,
    questions: [{ text: text.flat().join(' '), options: [{ value: goOn }, { value: keepWaiting }] }],
    originIds: row.originId ? [row.originId] : [],
    quietAnswers: [goOn, keepWaiting],
  });
  await updateNode(tx, row.id, next.id, { ask_id: askId });
  return true;
}

/** A person's word that the epic goes on without a child, given with no question. */
export function skipChild(db: Database, epicId: string, childName: string, by: string): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const locked = await lockGraph(tx, epicId);
    if (locked?.row.state !== 'running') throw new Refusal('conflict', 'This epic is not running.');
    const graph = await loadGraph(tx, epicId);
    const node = graph.members.find(({ issue }) =>
      [issue.id, issue.identifier.toLowerCase()].includes(childName.toLowerCase()),
    );
    if (!node) throw new Refusal('not-found', `${graph.nameOf(epicId)} has no sub-issue ${childName}.`);
    if (node.isSkipped) return {};

    const { id, identifier } = node.issue;
    const progress = progressOf(graph, node);
    if (!progress || !canSkip(progress.state))
      throw new Refusal(
        'conflict',
        `${identifier} has not failed, and nobody has cancelled or taken it. Stop or cancel it first.`,
      );
    await updateNode(tx, epicId, id, { is_skipped: true });
    await postNotice(
      tx,
      locked.topic,
      `epic/skip/${epicId}/${id}`,
      `The epic goes on without ${identifier}, as ${by} said.`,
    );
    return { topicIds: [locked.topic.id] };
  });
}
