// Stores what was decided, so that people see what the workflow saw.

import type { Transaction } from '../../platform/postgres/database.js';
import { stillBlocks } from './done.js';
import type { ChildDecision, EpicDecision } from './epic.js';
import { IssueGraph } from './graph.js';
import type { ShownIssue } from './view.js';
import { headlineOf } from './words.js';

export async function showEpic(
  tx: Transaction,
  graph: IssueGraph,
  { children, refusal, hold }: EpicDecision,
): Promise<void> {
  const inside = new Set([graph.rootId, ...children.map(({ id }) => id)]);
  const outside = [...new Set(children.flatMap(({ blockerIds }) => blockerIds))]
    .filter((id) => !inside.has(id))
    .map((id): ChildDecision => {
      const state = stillBlocks(graph, id)
        ? 'taken'
        : graph.get(id)?.issue.state === 'cancelled'
          ? 'cancelled'
          : 'done';
      return { id, state, reason: 'It is no part of this epic.', blockerIds: [], waitsFor: [] };
    });
  const shown = [...outside, ...children].map(({ id, ...child }, rank): [string, ShownIssue] => {
    const pulls = graph.get(id)?.pulls.map(({ name, url, state }) => ({ name, url, state })) ?? [];
    return [id, { ...child, rank, isOutside: !inside.has(id), pulls }];
  });
  const changed = await tx.query(
    `UPDATE graph_issues SET shown = $2::jsonb -> issue_id WHERE graph_id = $1 AND shown IS DISTINCT FROM $2::jsonb -> issue_id`,
    [graph.rootId, Object.fromEntries(shown)],
  );
  await tx.query(
    `UPDATE issue_graphs SET headline = $2, hold = $3, is_refused = $4
     WHERE issue_id = $1 AND ($5 OR (headline, hold) IS DISTINCT FROM ($2, $3))`,
    [
      graph.rootId,
      children.length > 0 ? headlineOf(children) : null,
      hold,
      refusal !== undefined,
      changed.rowCount !== 0,
    ],
  );
}
