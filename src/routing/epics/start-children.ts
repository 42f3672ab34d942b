import { Refusal } from '../../platform/failures.js';
import { msAgoSql, type Queryable, type Transaction, transaction } from '../../platform/postgres/database.js';
import type { EpicSettings } from '../../platform/settings/config.js';
import { storable } from '../../platform/text.js';
import type { Forges } from '../../providers/forges.js';
import type { OriginEvent } from '../../providers/origin-event.js';
import { briefOf } from './brief.js';
import { decideEpic, type EpicDecision, type Start } from './epic.js';
import { IssueGraph } from './graph.js';
import { lockGraph } from './graphs.js';
import { databaseTime, loadGraph, type StoredNode, updateNode } from './nodes.js';
import { type GraphReader, refresh } from './read-graph.js';
import { branchToStackOn } from './restack.js';
import { termsOf } from './terms.js';

/** Longer than a call to open a session can last, so that the next try's look finds what the last one made. */
const betweenTriesMs = 20_000;
/** For the difference between our clock and the tracker's. */
const skewMs = 60_000;

export interface Starter extends GraphReader {
  forges: Forges;
  settings: EpicSettings;
  /** Hands over the prompt of a session that was opened. */
  deliver(event: OriginEvent): Promise<void>;
}

/** The children that the epic has decided to start, and whose prompt has not come. */
export function unopened(graph: IssueGraph<StoredNode>, { children }: EpicDecision): StoredNode[] {
  return children.flatMap(({ id, state }) => {
    const node = graph.get(id);
    return state === 'working' && node?.start === 'asked' ? node : [];
  });
}

export function msUntilNextTry({ triedMsAgo }: StoredNode): number {
  return betweenTriesMs - (triedMsAgo ?? betweenTriesMs);
}

/** Safe to repeat: a start is recorded before its session is opened, and a second try looks for that session first. */
export async function startChildren(starter: Starter, id: string): Promise<void> {
  const before = await decideLocked(starter, id, async (decided) => decided);
  if (!before) return;
  if (before.decision.starts.length > 0) await checkAndRecord(starter, before.graph, before.decision.starts);

  const waiting = await decideLocked(starter, id, async ({ graph, decision }) => unopened(graph, decision));
  for (const node of waiting ?? []) await openSession(starter, id, node);
}

function decideLocked<Result>(
  { db, settings }: Starter,
  id: string,
  use: (decided: { graph: IssueGraph<StoredNode>; decision: EpicDecision }, tx: Transaction) => Promise<Result>,
): Promise<Result | undefined> {
  return transaction(db, async (tx) => {
    const locked = await lockGraph(tx, id);
    if (locked?.row.state !== 'running' || locked.topic.isStopped) return undefined;
    const graph = await loadGraph(tx, id);
    return use({ graph, decision: decideEpic(graph, await termsOf(tx, locked, settings)) }, tx);
  });
}

/** No webhook tells of a link, and any other can be lost. So all that a start rests on is read again just before it. */
async function checkAndRecord(starter: Starter, known: IssueGraph<StoredNode>, starts: Start[]): Promise<void> {
  const [{ db }, { rootId }] = [starter, known];
  const nodes = starts.flatMap(({ id }) => known.get(id) ?? []);
  const awaited = nodes.flatMap((node) => [node.issue.id, ...known.blockersOf(node)]);
  const read = await refresh(starter, known, {
    ids: [...awaited, ...nodes.flatMap((node) => known.ancestorsOf(node)).map(({ issue }) => issue.id)],
    goesBelow: ({ id }) => awaited.includes(id) && known.members.some(({ issue }) => issue.id === id),
  });
  for (const { id, on } of starts) {
    if (!on || known.get(id)?.stackCheck?.pull === on.pull.name) continue;
    const branch = await branchToStackOn(starter, id, on);
    await updateNode(db, rootId, id, { stack_check: { pull: on.pull.name, branch } });
  }

  await decideLocked(starter, rootId, async ({ graph, decision }, tx) => {
    const fresh = new Map(read.map((issue) => [issue.id, issue]));
    for (const { id, on } of decision.starts) {
      const node = graph.get(id);
      if (!node) continue;
      const [above, blockerIds] = [graph.ancestorsOf(node).map(({ issue }) => issue.id), graph.blockersOf(node)];
      const branch = on && node.stackCheck?.pull === on.pull.name ? node.stackCheck.branch : null;
      // What the read has brought to light is checked in the next round.
      const isChecked =
        [id, ...blockerIds].every((one) => awaited.includes(one)) && above.every((one) => fresh.has(one));
      if (!isChecked || (on && !branch)) continue;

      const stack =
        on && branch
          ? { issueId: on.issueId, pull: on.pull.name, repo: on.pull.repo, branch, head: on.pull.head ?? '' }
          : null;
      const blockers = [];
      for (const blocker of blockerIds.flatMap((one) => graph.get(one) ?? []))
        blockers.push({ node: blocker, lastReply: blocker.topic && (await findLastReply(tx, blocker.topic.id)) });
      const brief = briefOf(graph, { ancestors: above.flatMap((one) => fresh.get(one) ?? []), blockers, stack });
      await updateNode(tx, rootId, id, { start_asked_at: await databaseTime(tx), brief, stack });
    }
  });
}

async function findLastReply(db: Queryable, topicId: string): Promise<string | null> {
  const { rows } = await db.query<{ text: string }>(
    `SELECT text FROM messages WHERE topic_id = $1 AND starts_with(client_request_id, 'turn/') ORDER BY position DESC LIMIT 1`,
    [topicId],
  );
  return rows[0]?.text ?? null;
}

async function openSession(starter: Starter, graphId: string, node: StoredNode): Promise<void> {
  const { db, graphs } = starter;
  const { id } = node.issue;
  const { rows } = await db.query<{ wasTried: boolean; creatorId: string | null }>(
    `UPDATE graph_issues node SET tried_at = clock_timestamp()
     FROM (SELECT tried_at FROM graph_issues WHERE graph_id = $1 AND issue_id = $2 FOR NO KEY UPDATE) before
     WHERE graph_id = $1 AND issue_id = $2 AND coalesce(${msAgoSql('before.tried_at')} >= $3, true)
     RETURNING before.tried_at IS NOT NULL AS "wasTried",
       (SELECT creator_id FROM issue_graphs graph JOIN origins ON origins.id = origin_id WHERE graph.issue_id = $1) AS "creatorId"`,
    [graphId, id, betweenTriesMs],
  );
  if (!rows[0]) return;

  const { wasTried, creatorId } = rows[0];
  const since = wasTried && node.startAskedAt ? new Date(node.startAskedAt.getTime() - skewMs) : null;
  try {
    const event = await graphs.openSession(id, since, creatorId ? { id: creatorId, name: null } : null);
    if (event) await starter.deliver(event);
  } catch (error) {
    // A token or a permission can be mended, and then every child starts.
    if (!(error instanceof Refusal) || ['unauthenticated', 'forbidden'].includes(error.kind)) throw error;
    await updateNode(db, graphId, id, { refusal: storable(error.message) });
  }
}
