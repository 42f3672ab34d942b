const creation = (field: string, input: string): string =>
  `mutation ${field}($input: ${input}!) { ${field}(input: $input) { success } }`;
const update = (field: string, input: string): string =>
  `mutation ${field}($id: String!, $input: ${input}!) { ${field}(id: $id, input: $input) { success } }`;

export const mutations = {
  createActivity: creation('agentActivityCreate', 'AgentActivityCreateInput'),
  updateSession: update('agentSessionUpdate', 'AgentSessionUpdateInput'),
  createIssue: creation('issueCreate', 'IssueCreateInput'),
  updateIssue: update('issueUpdate', 'IssueUpdateInput'),
  createRelation: creation('issueRelationCreate', 'IssueRelationCreateInput'),
  createComment: creation('commentCreate', 'CommentCreateInput'),
  createReaction: creation('reactionCreate', 'ReactionCreateInput'),
  deleteReaction: 'mutation reactionDelete($id: String!) { reactionDelete(id: $id) { success } }',
};
