import { assertEnumType, GraphQLError } from 'graphql';
import { stateOf } from './artifacts.js';
import { latestRuns, latestStatuses } from './checks.js';
import type { Artifact, CheckRun, Commit, Json } from './records.js';
import { isPullRequest } from './references.js';
import { commitOf } from './repositories.js';
import { publishedInlineComments } from './reviews.js';
import { schema } from './schema.js';

const PASSING = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const UNFINISHED = ['QUEUED', 'IN_PROGRESS', 'WAITING', 'PENDING'];

export function typedError(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}

export function artifactNode(artifact: Artifact): Json {
  const shared = {
    updatedAt: artifact.updatedAt,
    state: stateOf(artifact).toUpperCase(),
    title: artifact.title,
    body: artifact.body ?? '',
    labels: { nodes: artifact.labels.map((name) => ({ id: `LA_${name}` })) },
    comments: { totalCount: artifact.comments.length },
  };
  if (!isPullRequest(artifact)) return { __typename: 'Issue', id: artifact.nodeId, ...shared };

  const { nodeId, base, draft, head, mergeable, reviews } = artifact.pull;
  const inline = publishedInlineComments(artifact);
  const spoken = reviews.filter(({ state, body }) => state !== 'pending' && body !== '');
  return {
    __typename: 'PullRequest',
    id: nodeId,
    ...shared,
    baseRefName: base.branch,
    isDraft: draft,
    headRefOid: head.sha,
    mergeable: { true: 'MERGEABLE', false: 'CONFLICTING', null: 'UNKNOWN' }[`${mergeable}` as const],
    totalCommentsCount: artifact.comments.length + inline.length + spoken.length,
    reviews: ({ states }: { states?: string[] | null }) => ({
      totalCount: reviews.filter(({ state }) => states?.includes(state.toUpperCase()) ?? true).length,
    }),
    reviewThreads: { totalCount: inline.filter(({ inReplyTo }) => inReplyTo === undefined).length },
    statusCheckRollup: () => rollup(commitOf(artifact.repository, head.sha)),
  };
}

/** As in REST, a failure survives here beside a passing re-run in another suite. */
function rollup(commit: Commit): Json | null {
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
      nodes: () => bounded(contexts, bounds),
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

interface Bounds {
  first?: number | null;
  last?: number | null;
}

function bounded(items: Json[], { first, last }: Bounds): Json[] {
  const size = first ?? last ?? undefined;
  if (size === undefined) {
    throw typedError(
      'MISSING_PAGINATION_BOUNDARIES',
      'You must provide a `first` or `last` value to properly paginate the `contexts` connection.',
    );
  }
  if (size > 100)
    throw typedError(
      'EXCESSIVE_PAGINATION',
      `Requesting ${size} records on the \`contexts\` connection exceeds the limit of 100 records.`,
    );
  return size === first ? items.slice(0, size) : items.slice(Math.max(items.length - size, 0));
}
