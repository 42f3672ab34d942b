// What a sweep reads to find delegations and stops whose issue updates never came.
import { z } from 'zod';
import { time } from '../../platform/shapes.js';
import type { Delegation, Issue, Undelegation } from '../origin-event.js';
import { type HistoryEntry, historyFields, historyPage, recentHistory } from './issue-history.js';
import { issueState, reasonToStop, stopOf } from './issue-steering.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import type { Recent } from './recent-prompts.js';
import { described } from './session-events.js';
import { optionalTime, sessionIssue } from './session-payload.js';
import { pageOf } from './shapes.js';

const listedIssue = sessionIssue.extend({
  ...issueState.shape,
  updatedAt: time,
  canceledAt: optionalTime,
  history: historyPage,
});
type ListedIssue = Omit<z.output<typeof listedIssue>, 'history'> & { history: HistoryEntry[] };

const issuesQuery = query(
  `query ChangedIssues($filter: IssueFilter, $after: String, $afterEntry: String) {
    issues(filter: $filter, first: 25, after: $after, includeArchived: true) {
      nodes { id identifier title url updatedAt archivedAt canceledAt trashed state { type } ${historyFields} } ${pageInfo}
    }
  }`,
  z.object({ issues: pageOf(listedIssue) }),
);

const idsPerQuery = 250;

async function listIssues(recent: Recent, filter: object): Promise<ListedIssue[]> {
  const page = async (after?: string) => (await recent.ask(issuesQuery, { filter, after }, recent.tally)).issues;
  const issues: ListedIssue[] = [];
  for (const issue of await withLaterPages(await page(), page))
    issues.push({ ...issue, history: await recentHistory(recent, issue) });
  return issues;
}

/** Of the issues that are delegated to the app now. Most have a session of Linear's making. */
export async function recentDelegations(recent: Recent): Promise<Delegation[]> {
  const { app, since } = recent;
  const issues = await listIssues(recent, {
    delegate: { id: { eq: app.id } },
    updatedAt: { gte: since.toISOString() },
  });
  return issues.flatMap((issue) => {
    const entry = issue.history.find(({ toDelegate }) => toDelegate?.id === app.id);
    if (!entry) return [];
    const { actor, createdAt } = entry;
    const endedAt = endOf(issue)?.at;
    if (endedAt && Date.parse(endedAt) >= Date.parse(createdAt)) return [];
    const by = actor?.id ? { id: actor.id, name: actor.name ?? null } : null;
    return { issue: described(issue), delegateId: app.id, by, at: createdAt };
  });
}

interface ChangedIssue {
  issue: Issue;
  updatedAt: string;
  /** If it was un-delegated, cancelled or removed. */
  stops: Undelegation[];
}

/** Those of the issues named that have changed. */
export async function recentChanges(recent: Recent, issueIds: string[]): Promise<ChangedIssue[]> {
  const since = { gte: recent.since.toISOString() };
  const changed: ChangedIssue[] = [];
  for (let start = 0; start < issueIds.length; start += idsPerQuery) {
    // A removal leaves `updatedAt` as it was.
    const filter = {
      id: { in: issueIds.slice(start, start + idsPerQuery) },
      or: [{ updatedAt: since }, { archivedAt: since }],
    };
    for (const issue of await listIssues(recent, filter)) {
      const takenBack = issue.history.find(({ fromDelegate }) => fromDelegate?.id === recent.app.id);
      const stops = [takenBack && stopOf(described(issue), takenBack.createdAt, {}), endOf(issue)];
      changed.push({
        issue: described(issue),
        updatedAt: issue.updatedAt,
        stops: stops.filter((stop) => stop !== undefined),
      });
    }
  }
  return changed;
}

/** `updatedAt` is no time for it: a later edit would then stop the work that a person has since resumed. */
function endOf(issue: ListedIssue): Undelegation | undefined {
  const reason = reasonToStop(issue, Boolean(issue.archivedAt));
  const entered = issue.history.find(({ toState }) => toState?.type === issue.state?.type);
  const at = reason === 'removed' ? issue.archivedAt : (issue.canceledAt ?? entered?.createdAt);
  return reason && at ? stopOf(described(issue), at, { reason }) : undefined;
}
