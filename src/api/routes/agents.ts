import { z } from 'zod';
import { addAgent } from '../../store/add-agent.js';
import { listRoster, namedAgent } from '../../store/agents.js';
import { removeAgent } from '../../store/remove-agent.js';
import { issueToken } from '../../store/tokens.js';
import * as answers from '../answers.js';
import { type Route, route } from '../route.js';
import { handle, handlePath, newHandle, optional } from '../schemas.js';
import { wake } from '../wake.js';

export const agentRoutes: Route[] = [
  route({
    on: 'POST /agents',
    summary: 'Register an agent. The first is the supervisor.',
    access: 'admin',
    body: z.object({ handle: newHandle, role: answers.role.default('manager'), parent: optional(handle) }),
    statuses: [201],
    answer: answers.rosterEntry
      .pick({ id: true, handle: true, role: true, homeChannelId: true })
      .extend({ token: z.string() }),
    async handle({ api, body }) {
      const { id, handle, role, token, homeChannelId } = await addAgent(api.db, body);
      api.log.info({ agent: handle }, 'Agent added');
      return { id, handle, role, token, homeChannelId };
    },
  }),

  route({
    on: 'GET /agents',
    summary: 'List the agents, with the work in each inbox.',
    access: 'person',
    answer: z.object({ agents: z.array(answers.rosterEntry) }),
    handle: async ({ api }) => ({ agents: await listRoster(api.db) }),
  }),

  route({
    on: 'DELETE /agents/:handle',
    summary: 'Remove an agent. Its work passes to its parent.',
    access: 'admin',
    params: handlePath,
    async handle({ api, params }) {
      await wake(api, await removeAgent(api.db, params.handle));
      api.log.info({ agent: params.handle }, 'Agent removed');
    },
  }),

  route({
    on: 'POST /agents/:handle/token',
    summary: "Replace an agent's token.",
    access: 'admin',
    params: handlePath,
    answer: z.object({ handle: z.string(), token: z.string() }),
    async handle({ api, params }) {
      const { id, handle } = await namedAgent(api.db, params.handle);
      const token = await issueToken(api.db, id);
      api.log.info({ agent: handle }, 'Token rotated');
      return { handle, token };
    },
  }),
];
