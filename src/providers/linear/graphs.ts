// Reads sub-issues and blockers. Linear prices a page by the size that is asked for, so inner pages are small.

import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import type { DescribedIssue, GraphIssue } from '../issue-graph.js';
import { unstamp } from '../stamp.js';
import { issueState, reasonToStop } from './issue-steering.js';
import type { RunQuery } from './listed-sessions.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import { id, type Page, pageOf, person } from './shapes.js';

const pageSize = 50;
const withId = z.object({ id });
const relation = z.object({ type: z.string(), issue: withId });
const relations = `nodes { type issue { id } } ${pageInfo}`;

const fields = `id identifier title url priority subIssueSortOrder archivedAt trashed state { type } parent { id }
  assignee { name } delegate { name } children(first: 1) { nodes { id } }
  labels(first: 1, filter: { name: { eqIgnoreCase: $label } }) { nodes { id } }
  inverseRelations(first: 10) { ${relations} }`;

const listed = issueState.extend({
  id,
  identifier: id,
  title: outsideText,
  url: outsideText,
  priority: z.number(),
  subIssueSortOrder: z.number().nullish(),
  parent: withId.nullish(),
  assignee: person,
  delegate: person,
  children: z.object({ nodes: z.array(withId) }),
  labels: z.object({ nodes: z.array(withId) }),
  inverseRelations: pageOf(relation),
});
type Listed = z.output<typeof listed>;

const issuesQuery = query(
  `query GraphIssues($ids: [ID!]!, $first: Int!, $label: String!) {
    issues(filter: { id: { in: $ids } }, first: $first, includeArchived: true) { nodes { ${fields} description } }
  }`,
  z.object({ issues: z.object({ nodes: z.array(listed.extend({ description: outsideText.nullish() })) }) }),
);

const childrenQuery = query(
  `query GraphChildren($ids: [ID!]!, $after: String, $label: String!) {
    issues(filter: { parent: { id: { in: $ids } } }, first: ${pageSize}, after: $after) { nodes { ${fields} } ${pageInfo} }
  }`,
  z.object({ issues: pageOf(listed) }),
);

const relationsQuery = query(
  `query Relations($id: String!, $after: String) {
    issue(id: $id) { inverseRelations(first: 250, after: $after) { ${relations} } }
  }`,
  z.object({ issue: z.object({ inverseRelations: pageOf(relation) }) }),
);

export async function readGraphIssues(run: RunQuery, ids: string[], label = ''): Promise<DescribedIssue[]> {
  const found = new Map<string, DescribedIssue>();
  for (let from = 0; from < ids.length; from += pageSize) {
    const batch = ids.slice(from, from + pageSize);
    for (const issue of (await run(issuesQuery, { ids: batch, first: batch.length, label })).issues.nodes)
      found.set(issue.id, { ...(await asGraphIssue(run, issue)), description: unstamp(issue.description ?? '').body });
  }
  return ids.map((id) => found.get(id) ?? hiddenIssue(id));
}

export async function readGraphChildren(run: RunQuery, ids: string[], most: number): Promise<GraphIssue[]> {
  const children: GraphIssue[] = [];
  for (let after: string | undefined, more = true; more && children.length <= most;) {
    const { nodes, pageInfo }: Page<Listed> = (await run(childrenQuery, { ids, after, label: '' })).issues;
    for (const issue of nodes) children.push(await asGraphIssue(run, issue));
    [after, more] = [pageInfo.endCursor ?? undefined, pageInfo.hasNextPage];
  }
  return children;
}

async function asGraphIssue(run: RunQuery, issue: Listed): Promise<GraphIssue> {
  const { id, identifier, title, url } = issue;
  const all = await withLaterPages(
    issue.inverseRelations,
    async (after) => (await run(relationsQuery, { id, after })).issue.inverseRelations,
  );
  const stop = reasonToStop(issue, Boolean(issue.archivedAt));
  const unstopped = issue.state?.type === 'completed' ? 'completed' : 'open';
  return {
    id,
    identifier,
    title,
    url,
    state: stop === 'marked a duplicate' ? 'cancelled' : (stop ?? unstopped),
    // Linear's 0 is no priority, and its 4 is the lowest.
    priority: issue.priority || 5,
    position: issue.subIssueSortOrder ?? 0,
    parentId: issue.parent?.id ?? null,
    hasChildren: issue.children.nodes.length > 0,
    blockerIds: all.flatMap(({ type, issue: other }) => (type === 'blocks' ? other.id : [])),
    takenBy: issue.assignee?.name ?? issue.delegate?.name ?? null,
    hasEpicLabel: issue.labels.nodes.length > 0,
  };
}

function hiddenIssue(id: string): DescribedIssue {
  const links = { parentId: null, hasChildren: false, blockerIds: [], takenBy: null, hasEpicLabel: false };
  return {
    id,
    identifier: id,
    title: '',
    url: '',
    description: '',
    state: 'removed',
    priority: 5,
    position: 0,
    ...links,
  };
}
