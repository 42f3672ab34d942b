import { getAsk } from '../../conversations/asks.js';
import { type Database, type Transaction, transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { endCoveredTopicWaits } from '../../turns/budgets.js';
import type { WorkflowsToWake } from '../../turns/turn.js';
import { beginEpic } from './blockers.js';
import { decideEpic } from './epic.js';
import { askAboutChildren, takeAnswers } from './go-on.js';
import { type GraphNode, isDone, IssueGraph } from './graph.js';
import { askForRead, deleteGraph, type GraphRow, type LockedGraph, lockGraph } from './graphs.js';
import type { NextSteps } from './next-steps.js';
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

interface Advance {
  next: NextSteps;
  toWake: WorkflowsToWake;
}

/** Does all that needs no provider, and says what is to be asked of one. Safe to repeat: it decides anew from the rows. */
export function advanceEpic(db: Database, id: string, settings: EpicSettings): Promise<Advance> {
  return transaction(db, async (tx) => {
    const locked = await lockGraph(tx, id);
    if (locked?.row.state === 'proposed') return takeApproval(tx, locked.row);
    if (locked?.row.state !== 'running') return { next: null, toWake: {} };

    const { row, topic } = locked;
    if (topic.isStopped) {
      const graph = await loadGraph(tx, id);
      await showEpic(tx, graph, decideEpic(graph, await termsOf(tx, locked, settings)), undefined);
      // It has no workflow while it is stopped, and much may change before it resumes.
      await askForRead(tx, id);
      return { next: null, toWake: {} };
    }
    const resumed = await resumeChildren(tx, id);
    const { next, isNews } = await advanceRunning(tx, locked, settings);
    return { next, toWake: { topicIds: resumed, originIds: isNews && row.originId ? [row.originId] : [] } };
  });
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

async function advanceRunning(
  tx: Transaction,
  locked: LockedGraph,
  settings: EpicSettings,
): Promise<{ next: NextSteps; isNews: boolean }> {
  const { row, topic } = locked;
  const isOld = !row.isRefused && (row.readMsAgo ?? Infinity) >= readEveryMs;
  if (isOld && !row.needsRead) await askForRead(tx, row.id);
  const needsRead = isOld || row.needsRead;

  let graph = await loadGraph(tx, row.id);
  // Its sub-issues are not known before it has been read as an epic.
  if (needsRead && graph.members.length === 0) return { next: { steps: ['readGraph'] }, isNews: false };
  if (await takeAnswers(tx, graph)) graph = await loadGraph(tx, row.id);

  const terms = await termsOf(tx, locked, settings);
  const decision = decideEpic(graph, terms);
  await coverChildren(tx, topic.id, graph);
  await showEpic(tx, graph, decision, terms.hold);
  const hasAsked = await askAboutChildren(
    tx,
    locked,
    graph,
    decision.isFinished ? { ...decision, inDoubt: [] } : decision,
  );
  const isNews = (await tellParent(tx, locked, graph, decision, terms.hold)) || hasAsked;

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
  return { next: { steps, waitMs: Number.isFinite(waitMs) ? waitMs : undefined }, isNews };
}

/** Brings the topics of unfinished children under the epic's stop and budget, and lets go of those that have left it. */
async function coverChildren(tx: Transaction, epicTopicId: string, graph: IssueGraph): Promise<void> {
  const topicsOf = (nodes: GraphNode[]): string[] => nodes.flatMap(({ topic }) => topic?.id ?? []);
  const { rowCount } = await tx.query(
    `UPDATE topics SET epic_topic_id = CASE WHEN id = ANY ($2) THEN $1::uuid END
     WHERE (epic_topic_id = $1 AND id <> ALL ($2)) OR (epic_topic_id IS NULL AND id = ANY ($3))`,
    [
      epicTopicId,
      topicsOf(graph.members),
      topicsOf(graph.members.filter((node) => node.isTakenElsewhere && !isDone(node))),
    ],
  );
  if (rowCount !== 0) await endCoveredTopicWaits(tx);
}
