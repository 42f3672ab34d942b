export const PAGING: string = 'first: Int, after: String, includeArchived: Boolean, orderBy: PaginationOrderBy';

export function connectionOf(type: string): string {
  return `
    type ${type}Connection { nodes: [${type}!]! edges: [${type}Edge!]! pageInfo: PageInfo! }
    type ${type}Edge { node: ${type}! cursor: String! }`;
}

/** The schema's reading half. A filter's fields are named for the record's own, which `matches` relies on. */
export const QUERY_TYPES: string = `
  scalar DateTime
  scalar DateTimeOrDuration

  type Query {
    viewer: User!
    user(id: String!): User!
    issue(id: String!): Issue!
    issues(filter: IssueFilter, ${PAGING}): IssueConnection!
    comments(filter: CommentFilter, ${PAGING}): CommentConnection!
    comment(id: String): Comment!
    issueLabels(filter: IssueLabelFilter, ${PAGING}): IssueLabelConnection!
    project(id: String!): Project!
    projects(filter: ProjectFilter, ${PAGING}): ProjectConnection!
    team(id: String!): Team!
    teams(filter: TeamFilter, ${PAGING}): TeamConnection!
    issueRepositorySuggestions(issueId: String!, candidateRepositories: [CandidateRepository!]!): RepositorySuggestionsPayload!
  }

  input CandidateRepository { hostname: String! repositoryFullName: String! }
  type RepositorySuggestion { hostname: String repositoryFullName: String! confidence: Float! }
  type RepositorySuggestionsPayload { suggestions: [RepositorySuggestion!]! }

  type Issue {
    id: ID!
    identifier: String!
    previousIdentifiers: [String!]!
    number: Float!
    title: String!
    description: String
    url: String!
    createdAt: DateTime!
    updatedAt: DateTime!
    archivedAt: DateTime
    canceledAt: DateTime
    trashed: Boolean
    addedToProjectAt: DateTime
    state: WorkflowState!
    team: Team!
    project: Project
    creator: User
    assignee: User
    delegate: User
    priority: Float!
    parent: Issue
    subIssueSortOrder: Float
    children(filter: IssueFilter, ${PAGING}): IssueConnection!
    inverseRelations(${PAGING}): IssueRelationConnection!
    reactions: [Reaction!]!
    labelIds: [String!]!
    history(${PAGING}): IssueHistoryConnection!
    labels(filter: IssueLabelFilter, ${PAGING}): IssueLabelConnection!
    comments(filter: CommentFilter, ${PAGING}): CommentConnection!
  }

  type Comment {
    id: ID!
    body: String!
    url: String!
    createdAt: DateTime!
    updatedAt: DateTime!
    issue: Issue
    issueId: String
    parent: Comment
    parentId: String
    user: User
    botActor: ActorBot
    reactions: [Reaction!]!
    agentSession: AgentSession
    quotedText: String
    externalUser: ExternalUser
  }

  type Project {
    id: ID!
    name: String!
    url: String!
    teams(filter: TeamFilter, ${PAGING}): TeamConnection!
    issues(filter: IssueFilter, ${PAGING}): IssueConnection!
  }

  type User { id: ID! name: String! displayName: String! email: String! url: String! app: Boolean! isMe: Boolean!
    active: Boolean! guest: Boolean! organization: Organization! }
  type Organization { id: ID! }
  type ActorBot { id: ID name: String type: String! userDisplayName: String }
  type ExternalUser { id: ID! name: String! }
  type Team { id: ID! key: String! name: String! states(${PAGING}): WorkflowStateConnection! }
  type WorkflowState { id: ID! name: String! type: String! position: Float! }
  type Reaction { id: ID! emoji: String! createdAt: DateTime! user: User }
  type IssueHistory { id: ID! createdAt: DateTime! updatedAt: DateTime! actor: User addedLabels: [IssueLabel!]
    fromDelegate: User toDelegate: User toState: WorkflowState }
  type IssueRelation { id: ID! type: String! issue: Issue! }
  type IssueLabel { id: ID! name: String! }

  enum PaginationOrderBy { createdAt updatedAt }
  type PageInfo { hasNextPage: Boolean! hasPreviousPage: Boolean! startCursor: String endCursor: String }
  ${['Issue', 'Comment', 'Team', 'IssueHistory', 'IssueLabel', 'IssueRelation', 'Project', 'WorkflowState'].map(connectionOf).join('')}

  input IssueFilter {
    id: IssueIDComparator
    number: NumberComparator
    team: TeamFilter
    project: NullableProjectFilter
    labels: IssueLabelCollectionFilter
    delegate: NullableUserFilter
    parent: NullableIssueFilter
    archivedAt: NullableDateComparator
    createdAt: DateComparator
    updatedAt: DateComparator
    and: [IssueFilter!]
    or: [IssueFilter!]
  }
  input CommentFilter {
    id: IDComparator
    body: StringComparator
    issue: NullableIssueFilter
    createdAt: DateComparator
    updatedAt: DateComparator
    and: [CommentFilter!]
    or: [CommentFilter!]
  }
  input TeamFilter { id: IDComparator key: StringComparator }
  input ProjectFilter { id: IDComparator name: StringComparator }
  input IssueLabelFilter { id: IDComparator name: StringComparator }
  input IssueLabelCollectionFilter { name: StringComparator some: IssueLabelFilter every: IssueLabelFilter }
  input NullableIssueFilter { id: IssueIDComparator }
  input NullableUserFilter { id: IDComparator }
  input NullableProjectFilter { id: IDComparator }

  input IDComparator { eq: ID in: [ID!] }
  input IssueIDComparator { eq: ID in: [ID!] }
  input NumberComparator { eq: Float in: [Float!] }
  input StringComparator { eq: String eqIgnoreCase: String containsIgnoreCase: String in: [String!] }
  input NullableDateComparator { gte: DateTimeOrDuration }
  input DateComparator { gt: DateTimeOrDuration gte: DateTimeOrDuration }
`;
