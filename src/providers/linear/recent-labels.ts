// What a sweep reads to find delegations by label. A list says only that an issue has a label; its history says since when.
import { z } from 'zod';
import type { SessionEvent } from '../../domain/session/event.js';
import { time } from '../../platform/shapes.js';
import { isForApp, labelEvent, labelledIssue } from './comment-triggers.js';
import { changedSince, pageInfo, query, withLaterPages } from './queries.js';
import type { Recent } from '../../linear/recent-prompts.js';
import { person } from './session-payload.js';
import { pageOf } from './shapes.js';

const entry = z.object({
  createdAt: time,
  updatedAt: time,
  actor: person,
  addedLabels: z.array(z.object({ name: z.string() })).nullish(),
});

const history = `history(first: 10, after: $afterEntry, orderBy: updatedAt) {
  nodes { createdAt updatedAt actor { id name } addedLabels { name } } ${pageInfo}
}`;

const labelledQuery = query(
  `query Labelled($filter: IssueFilter, $after: String, $afterEntry: String) {
    issues(filter: $filter, first: 25, after: $after) {
      nodes { id identifier title url description createdAt updatedAt ${history} } ${pageInfo}
    }
  }`,
  z.object({ issues: pageOf(labelledIssue.extend({ createdAt: time, history: pageOf(entry) })) }),
);

const historyQuery = query(
  `query History($id: String!, $afterEntry: String) { issue(id: $id) { ${history} } }`,
  z.object({ issue: z.object({ history: pageOf(entry) }) }),
);

/** A label that an issue was created with has no author, so nobody in Linear can grant its prompt a permission. */
export async function recentlyLabelled({ ask, app, since, tally }: Recent, label: string): Promise<SessionEvent[]> {
  const filter = { updatedAt: { gte: since.toISOString() }, labels: { name: { eqIgnoreCase: label } } };
  const page = async (after?: string) => (await ask(labelledQuery, { filter, after }, tally)).issues;

  const events: SessionEvent[] = [];
  for (const issue of await withLaterPages(await page(), page)) {
    const more = async (afterEntry: string) =>
      changedSince(since, (await ask(historyQuery, { id: issue.id, afterEntry }, tally)).issue.history);
    const entries = await withLaterPages(changedSince(since, issue.history), more);
    const added = entries.find(({ addedLabels }) => addedLabels?.some(({ name }) => name.toLowerCase() === label));
    if (added) events.push(labelEvent(issue, added.actor, added.createdAt));
    else if (Date.parse(issue.createdAt) >= since.getTime()) events.push(labelEvent(issue, null, issue.createdAt));
  }
  return events.filter((event) => isForApp(event, app));
}
