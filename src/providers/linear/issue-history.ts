// A list of issues says only how each is now. Its history says since when, and by whom.
import { z } from 'zod';
import { time } from '../../platform/shapes.js';
import { changedSince, pageInfo, query, withLaterPages } from './queries.js';
import type { Recent } from './recent-prompts.js';
import { person } from './session-payload.js';
import { dispensable, type Page, pageOf } from './shapes.js';

const entry = z.object({
  createdAt: time,
  updatedAt: time,
  actor: person,
  addedLabels: dispensable(z.array(z.object({ name: z.string() }))),
  fromDelegate: person,
  toDelegate: person,
  toState: dispensable(z.object({ type: z.string() })),
});
export type HistoryEntry = z.output<typeof entry>;

export const historyPage = pageOf(entry);

/** The document that holds this declares `$afterEntry`. */
export const historyFields = `history(first: 10, after: $afterEntry, orderBy: updatedAt) {
  nodes { createdAt updatedAt actor { id name } addedLabels { name } fromDelegate { id } toDelegate { id } toState { type } }
  ${pageInfo}
}`;

const historyQuery = query(
  `query History($id: String!, $afterEntry: String) { issue(id: $id) { ${historyFields} } }`,
  z.object({ issue: z.object({ history: historyPage }) }),
);

/** The latest first. */
export function recentHistory(
  { ask, since, tally }: Recent,
  { id, history }: { id: string; history: Page<HistoryEntry> },
): Promise<HistoryEntry[]> {
  const more = async (afterEntry: string) =>
    changedSince(since, (await ask(historyQuery, { id, afterEntry }, tally)).issue.history);
  return withLaterPages(changedSince(since, history), more);
}
