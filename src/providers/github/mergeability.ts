import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import type { MergeState, QueueRemoval } from '../artifact.js';
import type { MergeReading } from '../code-host.js';
import type { ArtifactCursor } from '../reader.js';
import type { GitHub } from './client.js';
import { askGraphQL } from './graphql.js';
import * as shapes from './shapes.js';

export const mergeabilityQuery = `query Mergeability($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on PullRequest {
      id state headRefOid mergeable mergeStateStatus isInMergeQueue reviewRequests { totalCount }
      timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { ... on RemovedFromMergeQueueEvent { id createdAt reason beforeCommit { oid } } }
      }
    }
  }
}`;

const removal = z.object({
  id: outsideText,
  createdAt: z.iso.datetime(),
  reason: outsideText.nullish(),
  beforeCommit: z.object({ oid: shapes.sha }).nullish(),
});
const node = z.object({
  id: z.string(),
  state: z.string(),
  headRefOid: shapes.sha,
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  isInMergeQueue: z.boolean(),
  reviewRequests: z.object({ totalCount: z.number() }).nullish(),
  timelineItems: z.object({ nodes: z.array(removal) }),
});
const data = z.object({ nodes: z.array(node.nullable()) });

/** GitHub works each of these out as it answers, and a query has ten seconds. */
const batchSize = 25;

const states: Record<string, MergeState> = {
  clean: 'clean',
  has_hooks: 'clean',
  draft: 'blocked',
  unstable: 'unstable',
  blocked: 'blocked',
  behind: 'behind',
  dirty: 'conflict',
};

/** REST and GraphQL have the same words, in different case. Undefined while GitHub works it out. */
export function mergeStateOf(word = ''): MergeState | undefined {
  return Object.hasOwn(states, word.toLowerCase()) ? states[word.toLowerCase()] : undefined;
}

export async function readMergeability(github: GitHub, cursors: ArtifactCursor[]): Promise<Map<string, MergeReading>> {
  const readings = new Map<string, MergeReading>();
  const known = cursors.filter(({ nodeId }) => nodeId !== null);
  for (let start = 0; start < known.length; start += batchSize) {
    const batch = known.slice(start, start + batchSize);
    const [repo, variables] = [batch[0]?.repo ?? '', { ids: batch.map(({ nodeId }) => nodeId) }];
    const { nodes } = await askGraphQL(github, {
      repo,
      query: mergeabilityQuery,
      variables,
      data,
      needs: '"Contents: read"',
    });
    for (const [index, { id }] of batch.entries()) {
      const found = nodes[index];
      if (found?.state === 'OPEN') readings.set(id, readingOf(found));
    }
  }
  return readings;
}

function readingOf(found: z.output<typeof node>): MergeReading {
  const conflict = found.mergeable === 'UNKNOWN' ? undefined : found.mergeable === 'CONFLICTING';
  return {
    conflict,
    mergeState: conflict ? 'conflict' : conflict === false ? mergeStateOf(found.mergeStateStatus) : undefined,
    isReviewRequested: Boolean(found.reviewRequests?.totalCount),
    queue: {
      headSha: found.headRefOid,
      isQueued: found.isInMergeQueue,
      removal: removalOf(found.timelineItems.nodes[0]),
    },
  };
}

/** A pull request also leaves the queue by being merged, or because a person takes it out. */
function removalOf(event: z.output<typeof removal> | undefined): QueueRemoval | undefined {
  if (!event || /^(merged?|manual|already_merged)$/i.test(event.reason ?? '')) return undefined;
  const { id, createdAt, reason, beforeCommit } = event;
  const checks = beforeCommit ? { headSha: beforeCommit.oid, state: 'none' as const, checks: [] } : undefined;
  return { id, at: Date.parse(createdAt), reason: reason ?? 'none was given', checks };
}
