import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { teamKeySchema } from '../reference.js';
import { commentContextFields } from './comment-context.js';
import * as shapes from './shapes.js';

export interface Query<Answer> {
  text: string;
  answer: z.ZodType<Answer>;
}

/** The text of each query that has been declared, so that all can be checked against Linear's schema. */
export const declaredQueries = new Set<string>();

export function query<Answer>(text: string, answer: z.ZodType<Answer>): Query<Answer> {
  declaredQueries.add(text);
  return { text, answer };
}

export const pageInfo = 'pageInfo { hasNextPage endCursor }';
const listed = 'id number url title description updatedAt team { id key name } creator { id name }';

export const viewerQuery = query(
  'query Viewer { viewer { id displayName } }',
  z.object({ viewer: z.object({ id: shapes.id, displayName: z.string().optional() }) }),
);

export const projectQuery = query(
  'query Project($id: String!) { project(id: $id) { id } }',
  z.object({ project: z.object({ id: shapes.id }) }),
);

/** `id` may also be an identifier, such as ENG-42. */
export const issueQuery = query(
  `query Issue($id: String!, $comments: Int!, $after: String) {
    issue(id: $id) {
      ${listed} archivedAt trashed state { id name type } labels(first: 250) { nodes { id name } }
      comments(first: $comments, after: $after, includeArchived: true) {
        nodes { id body url createdAt ${commentContextFields} }
        ${pageInfo}
      }
    }
  }`,
  z.object({ issue: shapes.issue.extend({ comments: shapes.pageOf(shapes.comment.extend({ url: outsideText })) }) }),
);

export const projectIssuesQuery = query(
  `query ProjectIssues($filter: IssueFilter!, $after: String) {
    issues(filter: $filter, first: 100, after: $after) { nodes { ${listed} } ${pageInfo} }
  }`,
  z.object({ issues: shapes.pageOf(shapes.issue) }),
);

/** Neither a removal nor a comment is sure to change `updatedAt`. */
export const fingerprintQuery = query(
  `query Fingerprints($ids: [ID!]!) {
    issues(filter: { id: { in: $ids } }, first: 100, includeArchived: true) {
      nodes { id updatedAt archivedAt trashed comments(first: 1, orderBy: createdAt, includeArchived: true) { nodes { id } } }
    }
  }`,
  z.object({ issues: z.object({ nodes: z.array(z.looseObject({ id: shapes.id, updatedAt: z.string() })) }) }),
);

export const teamQuery = query(
  'query Team($key: String!) { teams(filter: { key: { eqIgnoreCase: $key } }, first: 1) { nodes { id key } } }',
  z.object({ teams: z.object({ nodes: z.array(z.object({ id: shapes.id, key: teamKeySchema })) }) }),
);

export const commentQuery = query(
  'query Comment($id: String!) { comment(id: $id) { url parent { id } } }',
  z.object({ comment: z.object({ url: outsideText, parent: z.object({ id: shapes.id }).nullish() }) }),
);

export async function withLaterPages<Node>(
  first: shapes.Page<Node>,
  next: (after: string) => Promise<shapes.Page<Node>>,
): Promise<Node[]> {
  const { hasNextPage, endCursor } = first.pageInfo;
  return hasNextPage && endCursor
    ? [...first.nodes, ...(await withLaterPages(await next(endCursor), next))]
    : first.nodes;
}

/** Of a list that has the latest change first. It ends where the changes get older than `since`. */
export function changedSince<Node extends { updatedAt: string }>(
  since: Date,
  page: shapes.Page<Node>,
): shapes.Page<Node> {
  return newerThan(since, page, ({ updatedAt }) => updatedAt);
}

/** The same for a list in the order of any other time. */
export function newerThan<Node>(
  since: Date,
  { nodes, pageInfo }: shapes.Page<Node>,
  timeOf: (node: Node) => string,
): shapes.Page<Node> {
  const recent = nodes.filter((node) => Date.parse(timeOf(node)) >= since.getTime());
  return {
    nodes: recent,
    pageInfo: { ...pageInfo, hasNextPage: pageInfo.hasNextPage && recent.length === nodes.length },
  };
}
