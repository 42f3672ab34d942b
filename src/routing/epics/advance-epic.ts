import { getAsk } from '../../conversations/asks.js';
import { type Database, type Transaction, transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { beginEpic } from './blockers.js';
import { isDone } from './done.js';
import { decideEpic } from './epic.js';
import { askAboutChildren, takeAnswers } from './go-on.js';
import { IssueGraph } from './graph.js';
import { askForRead, deleteGraph, type GraphRow, type LockedGraph, lockGraph } from './graphs.js';
import type { Advance, NextSteps } from './next-steps.js';
import { listChangedIds, loadGraph } from './nodes.js';
import { approval } from './propose-epic.js';
import { showEpic } from './show-epic.js';
import { dueRestacks } from './stack.js';
import { msUntilNextTry, unopened } from './start-children.js';
import { resumeChildren } from './stops.js';
import { endEpic, tellParent } from './tell-parent.js';
import { termsOf } from './terms.js';

/** No webhook tells of a link, so a running epic is read this often. */
const readEveryMs = 5 * 60_000;

/** Does all that needs no provider, and says what is to be asked of one. Safe to repeat: it decides anew from the rows. */
export function advanceEpic(db: Database, id: string, settings: EpicSettings): Promise<Advance> {
  return transaction(db, async (tx) => {
    const locked = await lockGraph(tx, id);
    if (locked?.row.state === 'proposed') return takeApproval(tx, locked.row);
    if (locked?.row.state !== 'running') return { next: null, toWake: {} };

    const { next, isNews, resumed } = await (locked.topic.isStopped ? advanceStopped : advanceRunning)(
      tx,
      locked,
      settings,
    );
    const { originId } = locked.row;
    return { next, toWake: { topicIds: resumed, originIds: isNews && originId ? [originId] : [] } };
  });
}

interface Outcome {
  next: NextSteps;
  /** Its origin has something to be told. */
  isNews?: boolean;
  resumed?: string[];
}

/** It has no workflow while it is stopped, and reads only what a webhook names. */
async function advanceStopped(tx: Transaction, locked: LockedGraph, settings: EpicSettings): Promise<Outcome> {
  const { id } = locked.row;
  const graph = await loadGraph(tx, id);
  const decision = decideEpic(graph, await termsOf(tx, locked, settings));
  await showEpic(tx, graph, decision);
  if (graph.get(id)?.issue.state === 'completed') {
    await endEpic(tx, locked, graph, decision);
    return { next: null, isNews: true };
  }
  // Much may change before it resumes.
  await askForRead(tx, id);
  return { next: (await listChangedIds(tx, id)).length > 0 ? { steps: ['readGraph'] } : null };
}

async function takeApproval(tx: Transaction, row: GraphRow): Promise<Advance> {
  const ask = row.messageId ? (await getAsk(tx, row.messageId)).ask : undefined;
  if (ask?.answers?.[0] === approval) {
    await beginEpic(tx, row);
    return { next: { steps: ['readGraph'] }, toWake: { originIds: row.originId ? [row.originId] : [] } };
  }
  if (ask?.state !== 'open') await deleteGraph(tx, row.id);
  return { next: null, toWake: {} };
}

async function advanceRunning(tx: Transaction, locked: LockedGraph, settings: EpicSettings): Promise<Outcome> {
  const { row, topic } = locked;
  const isOld = !row.isRefused && (row.readMsAgo ?? Infinity) >= readEveryMs;
  if (isOld && !row.needsRead) await askForRead(tx, row.id);
  const needsRead = isOld || row.needsRead;

  let graph = await loadGraph(tx, row.id);
  // Its sub-issues are not known before it has been read as an epic.
  if (needsRead && graph.members.length === 0) return { next: { steps: ['readGraph'] } };
  // Only after a read, which shows those that were finished by hand meanwhile.
  const resumed = needsRead ? [] : await resumeChildren(tx, graph);
  if ((await takeAnswers(tx, graph)) || resumed.length > 0) graph = await loadGraph(tx, row.id);

  const decision = decideEpic(graph, await termsOf(tx, locked, settings));
  await coverChildren(tx, topic.id, graph);
  await showEpic(tx, graph, decision);
  const hasAsked = await askAboutChildren(
    tx,
    locked,
    graph,
    decision.isFinished ? { ...decision, inDoubt: [] } : decision,
  );
  const isNews = (await tellParent(tx, locked, graph, decision)) || hasAsked;

  const hasChanges = (await listChangedIds(tx, row.id)).length > 0;
  if (decision.isFinished && row.checksEnd && !needsRead && !hasChanges) {
    await endEpic(tx, locked, graph, decision);
    return { next: null, isNews: true };
  }
  // A sub-issue may have been added whose webhook was lost.
  if (decision.isFinished !== row.checksEnd) {
    await tx.query('UPDATE issue_graphs SET checks_end = $2 WHERE issue_id = $1', [row.id, decision.isFinished]);
    if (decision.isFinished) await askForRead(tx, row.id);
  }
  const opensInMs = Math.min(...unopened(graph, decision).map(msUntilNextTry));
  const due = {
    readGraph: needsRead || hasChanges || decision.isFinished,
    startChildren: !needsRead && !decision.isFinished && (decision.starts.length > 0 || opensInMs <= 0),
    restack: dueRestacks(graph).length > 0,
  };
  const steps = (['readGraph', 'startChildren', 'restack'] as const).filter((step) => due[step]);
  // A refused epic is read only when a webhook or a sweep asks.
  const readsInMs = decision.refusal ? Infinity : readEveryMs - (row.readMsAgo ?? 0);
  const waitMs = Math.max(Math.ceil(Math.min(opensInMs, readsInMs)), 1);
  return { next: { steps, waitMs: Number.isFinite(waitMs) ? waitMs : undefined }, isNews, resumed };
}

/** Brings unfinished children that were delegated by hand under the epic's stop and budget. */
async function coverChildren(tx: Transaction, epicTopicId: string, graph: IssueGraph): Promise<void> {
  const topicIds = graph.members.flatMap(
    (node) => (node.isTakenElsewhere && !isDone(graph, node) && node.topic?.id) || [],
  );
  await tx.query('UPDATE topics SET epic_topic_id = $1 WHERE id = ANY ($2) AND epic_topic_id IS NULL', [
    epicTopicId,
    topicIds,
  ]);
}
