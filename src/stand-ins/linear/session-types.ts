import { connectionOf, PAGING } from './query-types.js';

const WITH_BODY = ['Thought', 'Elicitation', 'Response', 'Error'].map((kind) => `AgentActivity${kind}Content`);

/** What can be read of agent sessions and the app's inbox. Nothing here says whether a prompt is held back. */
export const SESSION_TYPES: string = `
  scalar JSON

  extend type Query {
    agentSession(id: String!): AgentSession!
    agentSessions(${PAGING}): AgentSessionConnection!
    agentActivities(filter: AgentActivityFilter, ${PAGING}): AgentActivityConnection!
    notifications(filter: NotificationFilter, ${PAGING}): NotificationConnection!
  }

  interface Notification { id: ID! type: String! createdAt: DateTime! }
  type IssueNotification implements Notification { id: ID! type: String! createdAt: DateTime! issue: Issue! }
  input NotificationFilter { type: StringComparator createdAt: DateComparator }

  enum AgentSessionStatus { active awaitingInput complete error pending stale stopping }
  type AgentSession {
    id: ID!
    createdAt: DateTime!
    updatedAt: DateTime!
    status: AgentSessionStatus!
    appUser: User!
    creator: User
    issue: Issue
    comment: Comment
    sourceComment: Comment
    activities(filter: AgentActivityFilter, ${PAGING}): AgentActivityConnection!
  }

  enum AgentActivitySignal { auth continue select stop }
  type AgentActivity {
    id: ID!
    createdAt: DateTime!
    updatedAt: DateTime!
    agentSession: AgentSession!
    content: AgentActivityContent!
    signal: AgentActivitySignal
    signalMetadata: JSON
    ephemeral: Boolean!
    user: User!
    sourceComment: Comment
  }

  enum AgentActivityType { action elicitation error prompt response thought }
  union AgentActivityContent = AgentActivityActionContent | AgentActivityPromptContent | ${WITH_BODY.join(' | ')}
  type AgentActivityPromptContent { type: AgentActivityType! body: String! title: String }
  type AgentActivityActionContent { type: AgentActivityType! action: String! parameter: String! result: String }
  ${WITH_BODY.map((name) => `type ${name} { type: AgentActivityType! body: String! }`).join('\n')}
  ${['AgentSession', 'AgentActivity', 'Notification'].map(connectionOf).join('')}

  input AgentActivityFilter {
    id: IDComparator
    agentSessionId: StringComparator
    type: StringComparator
    createdAt: DateComparator
    updatedAt: DateComparator
    and: [AgentActivityFilter!]
    or: [AgentActivityFilter!]
  }
`;
