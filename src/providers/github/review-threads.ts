// Review threads, which only GraphQL shows and resolves.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import type { ReviewThread } from '../code-host.js';
import type { ArtifactTarget } from '../reader.js';
import { statusIdOf, unstamp } from '../stamp.js';
import type { GitHub } from './client.js';
import { askGraphQL } from './graphql.js';

export const threadsQuery = `query ReviewThreads($ids: [ID!]!, $after: String) {
  nodes(ids: $ids) {
    ... on PullRequest {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id isResolved isOutdated path line
          first: comments(first: 1) { totalCount nodes { fullDatabaseId url } }
          last: comments(last: 1) { nodes { viewerDidAuthor body } }
        }
      }
    }
  }
}`;

export const resolveMutation = `mutation Resolve($id: ID!) {
  resolveReviewThread(input: { threadId: $id }) { thread { isResolved } }
}`;

const thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  path: outsideText,
  line: z.int().nullable(),
  first: z.object({ totalCount: z.int(), nodes: z.array(z.object({ fullDatabaseId: z.string(), url: outsideText })) }),
  last: z.object({ nodes: z.array(z.object({ viewerDidAuthor: z.boolean(), body: z.string() })) }),
});
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
const page = z.object({
  nodes: z.array(z.object({ reviewThreads: z.object({ pageInfo, nodes: z.array(thread) }) }).nullable()),
});
const resolved = z.object({ resolveReviewThread: z.object({ thread: z.object({ isResolved: z.literal(true) }) }) });

export async function listReviewThreads(github: GitHub, { repo, nodeId }: ArtifactTarget): Promise<ReviewThread[]> {
  const threads: ReviewThread[] = [];
  for (let after: string | null = null, more = true; more;) {
    const variables: object = { ids: [nodeId], after };
    const { nodes } = await askGraphQL(github, {
      repo,
      query: threadsQuery,
      variables,
      data: page,
      needs: '"Pull requests: read"',
    });
    const listed = nodes[0]?.reviewThreads;
    threads.push(...(listed?.nodes.flatMap(threadOf) ?? []));
    [after, more] = [listed?.pageInfo.endCursor ?? null, listed?.pageInfo.hasNextPage === true];
  }
  return threads;
}

function threadOf({ id, isResolved, isOutdated, path, line, first, last }: z.output<typeof thread>): ReviewThread[] {
  const [[opening], [latest]] = [first.nodes, last.nodes];
  if (!opening) return [];
  const isOurReply = latest?.viewerDidAuthor && first.totalCount > 1;
  const lastReply = isOurReply ? { marker: unstamp(latest.body).marker, statusId: statusIdOf(latest.body) } : undefined;
  return [
    {
      nodeId: id,
      id: `inline/${opening.fullDatabaseId}`,
      url: opening.url,
      path,
      line,
      outdated: isOutdated,
      isResolved,
      lastReply,
    },
  ];
}

export async function resolveReviewThread(github: GitHub, repo: string, { nodeId }: ReviewThread): Promise<void> {
  const needs = '"Contents: write", which GitHub asks for this and the git gateway brings';
  await askGraphQL(github, { repo, query: resolveMutation, variables: { id: nodeId }, data: resolved, needs });
}
