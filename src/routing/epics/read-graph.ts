// Brings a graph's rows up to date with the tracker.

import { type Database, transaction } from '../../platform/postgres/database.js';
import type { DescribedIssue, GraphIssue, IssueGraphs } from '../../providers/issue-graph.js';
import { IssueGraph, mostChildren } from './graph.js';
import { findGraph, lockGraph } from './graphs.js';
import { databaseTime, listChangedIds, loadGraph, storeIssues } from './nodes.js';

export interface GraphReader {
  db: Database;
  graphs: IssueGraphs;
}

/** Reads all of a graph if that is due, or else the issues that webhooks have named. */
export async function readGraph(reader: GraphReader, id: string): Promise<void> {
  const row = await findGraph(reader.db, id);
  if (!row) return;
  const [known, changed] = [await loadGraph(reader.db, id), await listChangedIds(reader.db, id)];
  const isEpic = row.state !== 'blocked';
  const isInside = (issueId: string | null): boolean =>
    issueId === id || known.members.some(({ issue }) => issue.id === issueId);
  await (row.needsRead
    ? refresh(reader, known, { ids: [id, ...changed], goesBelow: (issue) => isEpic && issue.id === id, isWhole: true })
    : refresh(reader, known, { ids: changed, goesBelow: ({ parentId }) => isEpic && isInside(parentId) }));
}

export interface Reading {
  ids: string[];
  /** Whether all that is under one of them is read too. */
  goesBelow(this: void, issue: GraphIssue): boolean;
  /** Blockers that are known already are read again too. */
  isWhole?: boolean;
}

/** Reads and stores the issues, and any new blockers of theirs. Returns those that `ids` names. */
export async function refresh(
  { db, graphs }: GraphReader,
  known: IssueGraph,
  reading: Reading,
): Promise<DescribedIssue[]> {
  const since = await databaseTime(db);
  const { named, all } = await fetchIssues(graphs, known, reading);
  await transaction(db, async (tx) => {
    if (await lockGraph(tx, known.rootId))
      await storeIssues(tx, known.rootId, all, { since, isWhole: reading.isWhole ?? false });
  });
  return named;
}

export async function fetchIssues(
  graphs: IssueGraphs,
  known: IssueGraph,
  { ids, goesBelow, isWhole }: Reading,
): Promise<{ named: DescribedIssue[]; all: GraphIssue[] }> {
  const named = await graphs.readIssues([...new Set(ids)]);
  const found = new Map<string, GraphIssue>(named.map((issue) => [issue.id, issue]));
  const tops = named.filter(goesBelow);
  const below = new Map<string, GraphIssue>();
  for (let level: GraphIssue[] = tops; below.size <= mostChildren;) {
    const parentIds = level.filter(({ hasChildren }) => hasChildren).map(({ id }) => id);
    if (parentIds.length === 0) break;
    level = (await graphs.readChildren(parentIds, mostChildren)).filter(({ id }) => !below.has(id));
    for (const issue of level) below.set(issue.id, issue);
  }
  for (const [id, issue] of below) if (!found.has(id)) found.set(id, issue);

  async function readMissing(wanted: string[]): Promise<void> {
    const missing = [...new Set(wanted)].filter((id) => !found.has(id));
    for (const issue of await graphs.readIssues(missing)) found.set(issue.id, issue);
  }
  // One that is no longer listed has been moved, archived or deleted.
  const wasInside = new Set([known.rootId, ...known.members.map(({ issue }) => issue.id)]);
  await readMissing(
    tops.flatMap(({ id }) => (wasInside.has(id) ? known.descendantsOf(id) : [])).map(({ issue }) => issue.id),
  );
  await readMissing(
    [...found.values()].flatMap(({ blockerIds }) => blockerIds).filter((id) => isWhole || !known.get(id)),
  );
  return { named, all: [...found.values()] };
}
