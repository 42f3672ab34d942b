import { z } from 'zod';
import { fitForLinear } from './fit.js';
import type { SessionUpdate } from '../../domain/session/updates.js';
import { read } from './ask.js';
import type { LinearApi } from './client.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { query } from './queries.js';
import { writeId } from '../../platform/digest.js';

/** Safe to repeat: Linear refuses a second activity with the same ID, upserts links, and replaces the plan. */
export function sendToSession(api: LinearApi, sessionId: string, update: SessionUpdate, topicUrl = ''): Promise<void> {
  const { kind, cause, body, detail } = update;
  if (kind === 'link' || kind === 'plan') {
    const input =
      kind === 'plan'
        ? { plan: detail?.steps }
        : { addedExternalUrls: [{ label: body, url: detail?.url ?? topicUrl }] };
    return mutate(api, mutations.updateSession, { id: sessionId, input });
  }
  const content =
    kind === 'action'
      ? { type: kind, action: detail?.action, parameter: body }
      : { type: kind, body: fitForLinear(body, topicUrl) };
  const select = detail?.options && { signal: 'select', signalMetadata: { options: detail.options } };
  return mutate(api, mutations.createActivity, {
    input: { id: writeId(sessionId, cause), agentSessionId: sessionId, content, ...select },
  });
}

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
