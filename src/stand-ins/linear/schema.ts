import { buildSchema, type GraphQLSchema } from 'graphql';
import { QUERY_TYPES } from './query-types.js';
import { SESSION_TYPES } from './session-types.js';

const OUTCOME = 'success: Boolean! lastSyncId: Float!';

const MUTATION_TYPES = `
  scalar JSONObject

  type Mutation {
    agentActivityCreate(input: AgentActivityCreateInput!): AgentActivityPayload!
    agentSessionCreateOnIssue(input: AgentSessionCreateOnIssue!): AgentSessionPayload!
    agentSessionUpdate(id: String!, input: AgentSessionUpdateInput!): AgentSessionPayload!
    issueCreate(input: IssueCreateInput!): IssuePayload!
    issueUpdate(id: String!, input: IssueUpdateInput!): IssuePayload!
    issueRelationCreate(input: IssueRelationCreateInput!): IssueRelationPayload!
    commentCreate(input: CommentCreateInput!): CommentPayload!
    reactionCreate(input: ReactionCreateInput!): ReactionPayload!
    reactionDelete(id: String!): DeletePayload!
    fileUpload(contentType: String!, filename: String!, size: Int!): UploadPayload!
  }

  input AgentActivityCreateInput {
    id: String
    agentSessionId: String!
    content: JSONObject!
    signal: AgentActivitySignal
    signalMetadata: JSONObject
    ephemeral: Boolean
  }
  input AgentSessionCreateOnIssue { issueId: String! }
  input AgentSessionExternalUrlInput { label: String! url: String! }
  input AgentSessionUpdateInput {
    externalUrls: [AgentSessionExternalUrlInput!]
    addedExternalUrls: [AgentSessionExternalUrlInput!]
    plan: JSONObject
  }
  input IssueCreateInput { id: String teamId: String! title: String description: String projectId: String parentId: String }
  input IssueUpdateInput { stateId: String parentId: String }
  enum IssueRelationType { blocks duplicate related similar }
  input IssueRelationCreateInput { id: String issueId: String! relatedIssueId: String! type: IssueRelationType! }
  input CommentCreateInput { id: String issueId: String body: String parentId: String }
  input ReactionCreateInput { id: String commentId: String issueId: String emoji: String! }

  type AgentActivityPayload { ${OUTCOME} agentActivity: AgentActivity! }
  type AgentSessionPayload { ${OUTCOME} agentSession: AgentSession! }
  type IssuePayload { ${OUTCOME} issue: Issue }
  type IssueRelationPayload { ${OUTCOME} }
  type CommentPayload { ${OUTCOME} comment: Comment! }
  type ReactionPayload { ${OUTCOME} reaction: Reaction! }
  type UploadFileHeader { key: String! value: String! }
  type UploadFile { uploadUrl: String! assetUrl: String! headers: [UploadFileHeader!]! }
  type UploadPayload { ${OUTCOME} uploadFile: UploadFile }
  type DeletePayload { ${OUTCOME} entityId: String! }
`;

/** The part of Linear's API that the stand-in serves, under Linear's names and types. Anything else is refused. */
export const schema: GraphQLSchema = buildSchema(QUERY_TYPES + SESSION_TYPES + MUTATION_TYPES);
