import { buildSchema, type GraphQLSchema } from 'graphql';

/** A true subset of GitHub's schema: a query that is valid here is valid there. */
export const schema: GraphQLSchema = buildSchema(/* GraphQL */ `
  scalar DateTime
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
    reviewThreads: PullRequestReviewThreadConnection!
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
