import { buildSchema, type GraphQLSchema } from 'graphql';
import { QUERY_TYPES } from './query-types.js';

const MUTATION_TYPES = /* GraphQL */ `
  scalar JSONObject

  type Mutation {
    agentActivityCreate(input: AgentActivityCreateInput!): AgentActivityPayload!
    agentSessionUpdate(id: String!, input: AgentSessionUpdateInput!): AgentSessionPayload!
  }

  enum AgentActivitySignal {
    auth
    continue
    select
    stop
  }
  input AgentActivityCreateInput {
    id: String
    agentSessionId: String!
    content: JSONObject!
    signal: AgentActivitySignal
    signalMetadata: JSONObject
    ephemeral: Boolean
  }
  type AgentActivityPayload {
    success: Boolean!
    lastSyncId: Float!
    agentActivity: AgentActivity!
  }
  type AgentActivity {
    id: ID!
  }

  input AgentSessionExternalUrlInput {
    label: String!
    url: String!
  }
  input AgentSessionUpdateInput {
    externalUrls: [AgentSessionExternalUrlInput!]
    addedExternalUrls: [AgentSessionExternalUrlInput!]
    plan: JSONObject
  }
  type AgentSessionPayload {
    success: Boolean!
    lastSyncId: Float!
    agentSession: AgentSession!
  }
  type AgentSession {
    id: ID!
  }
`;

/** The part of Linear's API that the stand-in serves, under Linear's names and types. Anything else is refused. */
export const schema: GraphQLSchema = buildSchema(QUERY_TYPES + MUTATION_TYPES);
