import { buildSchema, type GraphQLSchema } from 'graphql';

/** A true subset of GitHub's schema: a query that is valid here is valid there. */
export const schema: GraphQLSchema = buildSchema(/* GraphQL */ `
  scalar BigInt
  scalar DateTime
  scalar URI
  scalar GitObjectID

  enum IssueState {
    OPEN
    CLOSED
  }
  enum PullRequestState {
    OPEN
    CLOSED
    MERGED
  }
  enum MergeableState {
    MERGEABLE
    CONFLICTING
    UNKNOWN
  }
  enum PullRequestReviewState {
    PENDING
    COMMENTED
    APPROVED
    CHANGES_REQUESTED
    DISMISSED
  }
  enum StatusState {
    EXPECTED
    ERROR
    FAILURE
    PENDING
    SUCCESS
  }
  enum CheckStatusState {
    REQUESTED
    QUEUED
    IN_PROGRESS
    COMPLETED
    WAITING
    PENDING
  }
  enum CheckConclusionState {
    ACTION_REQUIRED
    TIMED_OUT
    CANCELLED
    FAILURE
    SUCCESS
    NEUTRAL
    SKIPPED
    STARTUP_FAILURE
    STALE
  }
  enum CheckRunState {
    ACTION_REQUIRED
    CANCELLED
    COMPLETED
    FAILURE
    IN_PROGRESS
    NEUTRAL
    PENDING
    QUEUED
    SKIPPED
    STALE
    STARTUP_FAILURE
    SUCCESS
    TIMED_OUT
    WAITING
  }

  enum MergeStateStatus {
    BEHIND
    BLOCKED
    CLEAN
    DIRTY
    HAS_HOOKS
    UNKNOWN
    UNSTABLE
  }
  enum PullRequestTimelineItemsItemType {
    REMOVED_FROM_MERGE_QUEUE_EVENT
  }
  enum ReactionContent {
    EYES
  }

  type Mutation {
    addReaction(input: AddReactionInput!): AddReactionPayload
    resolveReviewThread(input: ResolveReviewThreadInput!): ResolveReviewThreadPayload
  }
  input AddReactionInput {
    subjectId: ID!
    content: ReactionContent!
  }
  type AddReactionPayload {
    clientMutationId: String
  }
  input ResolveReviewThreadInput {
    threadId: ID!
  }
  type ResolveReviewThreadPayload {
    thread: PullRequestReviewThread
  }

  type Query {
    nodes(ids: [ID!]!): [Node]!
  }
  interface Node {
    id: ID!
  }

  type Issue implements Node {
    id: ID!
    updatedAt: DateTime!
    state: IssueState!
    title: String!
    body: String!
    labels(first: Int): LabelConnection
    comments: IssueCommentConnection!
  }

  type PullRequest implements Node {
    id: ID!
    updatedAt: DateTime!
    state: PullRequestState!
    title: String!
    body: String!
    labels(first: Int): LabelConnection
    baseRefName: String!
    isDraft: Boolean!
    headRefOid: GitObjectID!
    mergeable: MergeableState!
    totalCommentsCount: Int
    comments: IssueCommentConnection!
    reviews(states: [PullRequestReviewState!]): PullRequestReviewConnection
    reviewThreads(first: Int, after: String): PullRequestReviewThreadConnection!
    reviewRequests: ReviewRequestConnection
    mergeStateStatus: MergeStateStatus!
    isInMergeQueue: Boolean!
    timelineItems(last: Int, itemTypes: [PullRequestTimelineItemsItemType!]): PullRequestTimelineItemsConnection!
    statusCheckRollup: StatusCheckRollup
  }

  type LabelConnection {
    nodes: [Label]
  }
  type Label {
    id: ID!
  }
  type IssueCommentConnection {
    totalCount: Int!
  }
  type PullRequestReviewConnection {
    totalCount: Int!
  }
  type PullRequestReviewThreadConnection {
    totalCount: Int!
    pageInfo: PageInfo!
    nodes: [PullRequestReviewThread]
  }
  type PageInfo {
    hasNextPage: Boolean!
    endCursor: String
  }
  type PullRequestReviewThread implements Node {
    id: ID!
    isResolved: Boolean!
    isOutdated: Boolean!
    path: String!
    line: Int
    comments(first: Int, last: Int): PullRequestReviewCommentConnection!
  }
  type PullRequestReviewCommentConnection {
    totalCount: Int!
    nodes: [PullRequestReviewComment]
  }
  type PullRequestReviewComment implements Node {
    id: ID!
    fullDatabaseId: BigInt
    url: URI!
    body: String!
    viewerDidAuthor: Boolean!
  }
  type ReviewRequestConnection {
    totalCount: Int!
  }
  type PullRequestTimelineItemsConnection {
    nodes: [PullRequestTimelineItems]
  }
  union PullRequestTimelineItems = RemovedFromMergeQueueEvent
  type RemovedFromMergeQueueEvent implements Node {
    id: ID!
    createdAt: DateTime!
    reason: String
    beforeCommit: Commit
  }
  type Commit implements Node {
    id: ID!
    oid: GitObjectID!
  }

  type StatusCheckRollup {
    state: StatusState!
    contexts(first: Int, last: Int): StatusCheckRollupContextConnection!
  }

  type StatusCheckRollupContextConnection {
    totalCount: Int!
    checkRunCountsByState: [CheckRunStateCount!]
    statusContextCountsByState: [StatusContextStateCount!]
    nodes: [StatusCheckRollupContext]
  }

  type CheckRunStateCount {
    state: CheckRunState!
    count: Int!
  }
  type StatusContextStateCount {
    state: StatusState!
    count: Int!
  }
  union StatusCheckRollupContext = CheckRun | StatusContext
  type CheckRun implements Node {
    id: ID!
    status: CheckStatusState!
    conclusion: CheckConclusionState
  }
  type StatusContext implements Node {
    id: ID!
    state: StatusState!
  }
`);
