import type { Caller } from './access.js';
import { artifactUrls } from './artifact-shapes.js';
import { bounded, type Bounds } from './graphql-basics.js';
import type { InlineComment, Json, PullRequest } from './records.js';
import { publishedInlineComments } from './reviews.js';
import type { World } from './world.js';

export const threadIdOf = ({ nodeId }: InlineComment): string => nodeId.replace('PRRC', 'PRRT');

export function reviewThreads(
  world: World,
  pullRequest: PullRequest,
  caller: Caller,
  { after, ...bounds }: Bounds & { after?: string | null },
): Json {
  const inline = publishedInlineComments(pullRequest);
  const firsts = inline.filter(({ inReplyTo }) => inReplyTo === undefined);
  const rest = firsts.slice(Number(after ?? 0));
  const commentNode = ({ id, nodeId, body, user }: InlineComment): Json => ({
    id: nodeId,
    fullDatabaseId: String(id),
    url: `${artifactUrls(world, pullRequest).web}#discussion_r${id}`,
    body,
    viewerDidAuthor: user === caller.user,
  });
  function threadNode(first: InlineComment): Json {
    const { path, line, outdated, isResolved = false } = first;
    const all = inline.filter(({ id, inReplyTo = id }) => inReplyTo === first.id);
    return {
      id: threadIdOf(first),
      path,
      line: outdated ? null : line,
      isOutdated: outdated,
      isResolved,
      comments: (some: Bounds) => ({ totalCount: all.length, nodes: () => bounded(all, some).map(commentNode) }),
    };
  }
  return {
    totalCount: firsts.length,
    nodes: () => bounded(rest, bounds).map(threadNode),
    pageInfo() {
      const end = Number(after ?? 0) + bounded(rest, bounds).length;
      return { hasNextPage: end < firsts.length, endCursor: rest.length > 0 ? String(end) : null };
    },
  };
}
