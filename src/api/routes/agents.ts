import { z } from 'zod';
import { addAgent } from '../../accounts/add-agent.js';
import { namedAgent, setLimits } from '../../accounts/agents.js';
import { limitsOf } from '../../accounts/limits.js';
import { issueToken } from '../../accounts/tokens.js';
import { teamKeySchema } from '../../providers/reference.js';
import { removeAgent } from '../../routing/remove-agent.js';
import { listAgentsInFull } from '../../turns/read-usage.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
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

  listRoute({
    on: 'GET /agents',
    summary: 'List the agents, each with its inbox, its spending and what holds it.',
    access: 'person',
    item: answers.agentInFull,
    read: ({ api }) => listAgentsInFull(api.db),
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
    on: 'PUT /agents/:handle/limits',
    summary: 'Limit an agent to these repositories (owner/name or owner/*) and Linear teams, and no others.',
    access: 'admin',
    params: handlePath,
    body: z.strictObject({
      repos: z
        .array(z.string().regex(/^[\w.-]+\/([\w.-]+|\*)$/, 'Give owner/name, or owner/*.'))
        .max(1000)
        .default([]),
      teams: z.array(teamKeySchema).max(1000).default([]),
    }),
    answer: z.object({ limits: z.array(z.string()) }),
    async handle({ api, params, body }) {
      const limits = limitsOf(body);
      await setLimits(api.db, (await namedAgent(api.db, params.handle)).id, limits);
      api.log.info({ agent: params.handle, limits }, 'Agent limited');
      return { limits };
    },
  }),

  route({
    on: 'DELETE /agents/:handle/limits',
    summary: 'Let an agent use every repository and team that the apps can reach.',
    access: 'admin',
    params: handlePath,
    async handle({ api, params }) {
      await setLimits(api.db, (await namedAgent(api.db, params.handle)).id, null);
      api.log.info({ agent: params.handle }, 'Limits lifted');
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
