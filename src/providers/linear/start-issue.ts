import { z } from 'zod';
import { read } from './ask.js';
import type { LinearApi } from './client.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { query } from './queries.js';

const state = z.object({ id: z.string(), type: z.string(), position: z.number() });

const statesQuery = query(
  `query States($id: String!) {
    issue(id: $id) { state { type } team { states(first: 100) { nodes { id type position } } } }
  }`,
  z.object({
    issue: z.object({
      state: state.pick({ type: true }),
      team: z.object({ states: z.object({ nodes: z.array(state) }) }),
    }),
  }),
);

/** Safe to repeat: an issue that has started, or is finished, is left where it is. */
export async function startIssue(api: LinearApi, issueId: string): Promise<void> {
  const { state, team } = (await read(api, statesQuery, { id: issueId })).issue;
  const [first] = team.states.nodes.filter(({ type }) => type === 'started').sort((a, b) => a.position - b.position);
  if (!first || !['triage', 'backlog', 'unstarted'].includes(state.type)) return;
  await mutate(api, mutations.updateIssue, { id: issueId, input: { stateId: first.id } });
}
