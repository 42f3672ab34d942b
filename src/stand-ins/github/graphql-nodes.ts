import { assertEnumType, GraphQLError } from 'graphql';
import type { Caller } from './access.js';
import { stateOf } from './artifacts.js';
import { latestRuns, latestStatuses } from './checks.js';
import { bounded, type Bounds, typedError } from './graphql-basics.js';
import { reviewThreads } from './graphql-threads.js';
import { askMergeability, mergeableState } from './mergeability.js';
import { may, NOT_ACCESSIBLE } from './permissions.js';
import type { AppPermissions, Artifact, CheckRun, Commit, Json, PullRequest } from './records.js';
import { isPullRequest } from './references.js';
import { commitOf } from './repositories.js';
import { publishedInlineComments } from './reviews.js';
import { schema } from './schema.js';
import { World } from './world.js';

const PASSING = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const UNFINISHED = ['QUEUED', 'IN_PROGRESS', 'WAITING', 'PENDING'];

type Guard = <Value>(name: keyof AppPermissions, value: Value) => Value | GraphQLError;

/** A field or node that the caller may not read is null, with an error beside the rest of the data. */
export function artifactNode(world: World, artifact: Artifact, caller: Caller): Json | GraphQLError {
  const guard: Guard = (name, value) =>
    may(caller, artifact.repository, name) ? value : typedError('FORBIDDEN', NOT_ACCESSIBLE);
  const shared = {
    updatedAt: artifact.updatedAt,
    state: stateOf(artifact).toUpperCase(),
    title: artifact.title,
    body: artifact.body ?? '',
    labels: { nodes: artifact.labels.map((name) => ({ id: `LA_${name}` })) },
    comments: { totalCount: artifact.comments.length },
  };
  if (!isPullRequest(artifact)) return guard('issues', { __typename: 'Issue', id: artifact.nodeId, ...shared });

  const { nodeId, base, draft, head, reviews, requestedReviewers, isQueued = false, queueRemovals } = artifact.pull;
  let wasAsked = false;
  const pullRequest = artifact;
  function workedOut(): PullRequest {
    if (!wasAsked) askMergeability(pullRequest);
    wasAsked = true;
    return pullRequest;
  }
  const inline = publishedInlineComments(artifact);
  const spoken = reviews.filter(({ state, body }) => state !== 'pending' && body !== '');
  return guard('pull_requests', {
    __typename: 'PullRequest',
    id: nodeId,
    ...shared,
    baseRefName: base.branch,
    isDraft: draft,
    headRefOid: head.sha,
    mergeable: () =>
      ({ true: 'MERGEABLE', false: 'CONFLICTING', null: 'UNKNOWN' })[`${workedOut().pull.mergeable}` as const],
    mergeStateStatus: () => mergeableState(workedOut()).replace('draft', 'blocked').toUpperCase(),
    isInMergeQueue: isQueued,
    reviewRequests: { totalCount: requestedReviewers.length },
    timelineItems: (bounds: Bounds) => ({
      nodes: bounded(queueRemovals, bounds).map(({ nodeId: id, createdAt, reason, sha }) => ({
        __typename: 'RemovedFromMergeQueueEvent',
        id,
        createdAt,
        reason,
        beforeCommit: guard('contents', { id: `C_${sha}`, oid: sha }),
      })),
    }),
    totalCommentsCount: artifact.comments.length + inline.length + spoken.length,
    reviews: ({ states }: { states?: string[] | null }) => ({
      totalCount: reviews.filter(({ state }) => states?.includes(state.toUpperCase()) ?? true).length,
    }),
    reviewThreads: (bounds: Bounds & { after?: string | null }) => reviewThreads(world, artifact, caller, bounds),
    statusCheckRollup: () => guard('contents', rollup(commitOf(artifact.repository, head.sha), guard)),
  });
}

/** As in REST, a failure survives here beside a passing re-run in another suite. */
function rollup(commit: Commit, guard: Guard): Json | null {
  const runs = commit.suites.flatMap(latestRuns).map((run) => ({
    __typename: 'CheckRun',
    id: run.nodeId,
    status: run.status.toUpperCase(),
    conclusion: run.conclusion?.toUpperCase(),
    state: runState(run),
  }));
  const statuses = latestStatuses(commit).map(({ nodeId, state }) => ({
    __typename: 'StatusContext',
    id: nodeId,
    state: state.toUpperCase(),
  }));
  const contexts = [...runs, ...statuses];
  if (contexts.length === 0) return null;

  const unpassed = contexts.filter(({ state }) => !PASSING.includes(state));
  const failed = unpassed.some(({ state }) => !UNFINISHED.includes(state));
  return {
    state: failed ? 'FAILURE' : unpassed.length > 0 ? 'PENDING' : 'SUCCESS',
    contexts: (bounds: Bounds) => ({
      totalCount: contexts.length,
      checkRunCountsByState: countsByState('CheckRunState', runs),
      statusContextCountsByState: countsByState('StatusState', statuses),
      nodes: () =>
        bounded([...runs.map((run) => guard('checks', run)), ...statuses.map((one) => guard('statuses', one))], bounds),
    }),
  };
}

function runState({ status, conclusion }: CheckRun): string {
  return (conclusion ?? (status === 'requested' ? 'pending' : status)).toUpperCase();
}

/** Every state is listed, those with a count of zero too. */
function countsByState(enumName: string, items: { state: string }[]): Json[] {
  const states = assertEnumType(schema.getType(enumName)).getValues();
  return states.map(({ name }) => ({ state: name, count: items.filter(({ state }) => state === name).length }));
}
