// What a sweep reads to find delegations by label.
import { z } from 'zod';
import { time } from '../../platform/shapes.js';
import { asTyped } from '../../platform/text.js';
import type { OriginEvent } from '../origin-event.js';
import { isForApp, labelEvent, labelledIssue } from './comment-triggers.js';
import { historyFields, historyPage, recentHistory } from './issue-history.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import type { Recent } from './recent-prompts.js';
import { pageOf } from './shapes.js';

const labelledQuery = query(
  `query Labelled($filter: IssueFilter, $after: String, $afterEntry: String) {
    issues(filter: $filter, first: 25, after: $after) {
      nodes { id identifier title url description createdAt updatedAt ${historyFields} } ${pageInfo}
    }
  }`,
  z.object({ issues: pageOf(labelledIssue.extend({ createdAt: time, history: historyPage })) }),
);

/** A label that an issue was created with is in no history, so it has no author. */
export async function recentlyLabelled(recent: Recent, label: string): Promise<OriginEvent[]> {
  const { ask, app, since, tally } = recent;
  const filter = { updatedAt: { gte: since.toISOString() }, labels: { name: { eqIgnoreCase: label } } };
  const page = async (after?: string) => (await ask(labelledQuery, { filter, after }, tally)).issues;

  const events: OriginEvent[] = [];
  for (const issue of await withLaterPages(await page(), page)) {
    const entries = await recentHistory(recent, issue);
    const added = entries.find(({ addedLabels }) => addedLabels?.some(({ name }) => asTyped(name) === label));
    if (added) events.push(labelEvent(issue, added.actor, added.createdAt));
    else if (Date.parse(issue.createdAt) >= since.getTime()) events.push(labelEvent(issue, null, issue.createdAt));
  }
  return events.filter((event) => isForApp(event, app));
}
