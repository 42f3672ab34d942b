import { z } from 'zod';
import { namedAgent } from '../../accounts/agents.js';
import { blindBudgetWarning } from '../../turns/budget.js';
import { setAgentBudget, setTopicBudget } from '../../turns/budgets.js';
import { listAgentsInFull, readUsage } from '../../turns/read-usage.js';
import { recordUsage } from '../../turns/record-usage.js';
import { usageGroups } from '../../turns/usage.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handle, handlePath, idPath, instant, optional, prose } from '../schemas.js';
import { wake } from '../wake.js';

const mostUsd = 10_000_000;
const tokens = optional(z.int('It is a whole number.').min(0, 'It cannot be negative.').max(1e12));
const limit = z
  .number('Give an amount in US dollars, or null for no limit.')
  .min(0.000001, 'It must be more than zero.')
  .max(mostUsd, `It is at most ${mostUsd}.`)
  .nullable();
const usageRow = answers.usage.extend({
  name: z.string().nullable(),
  topicId: z.uuid().optional(),
  turns: z.int(),
  turnsWithoutCost: z.int().describe('If there are any, costUsd is only a lower bound.'),
});

export const usageRoutes: Route[] = [
  route({
    on: 'POST /turns/:id/usage',
    summary: "Report a turn's totals so far, also after it has ended. A repeat adds nothing.",
    access: 'agent',
    takesTopicToken: true,
    params: idPath,
    body: z.object({
      costUsd: optional(z.number().min(0, 'It cannot be negative.').max(mostUsd)),
      inputTokens: tokens.describe('Those that were not read from a cache.'),
      outputTokens: tokens,
      cachedTokens: tokens,
      model: optional(prose(200)),
    }),
    answer: answers.nothing,
    async handle({ api, caller, params, body }) {
      const { added, toWake } = await recordUsage(api.db, caller, params.id, body);
      const agent = caller.handle;
      if (body.costUsd !== undefined) api.metrics.costUsd.inc({ agent }, added.costUsd);
      for (const kind of ['input', 'output', 'cached'] as const)
        if (body[`${kind}Tokens`] !== undefined) api.metrics.tokens.inc({ agent, kind }, added[`${kind}Tokens`]);
      await wake(api, toWake);
      return {};
    },
  }),
  listRoute({
    on: 'GET /usage',
    summary: 'Total what agents have reported, by agent, topic, model or day. With no times, it is for this month.',
    access: 'person',
    filters: z.object({
      by: z.enum(usageGroups).optional(),
      since: instant.optional(),
      until: instant.optional(),
      agent: handle.optional(),
    }),
    item: usageRow,
    async read({ api, query }) {
      const usage = await readUsage(api.db, query);
      // A removed agent keeps its usage, so only a name with none has to exist.
      if (query.agent && usage.length === 0) await namedAgent(api.db, query.agent, 'agent');
      return usage;
    },
  }),
  route({
    on: 'PUT /agents/:handle/budget',
    summary: "Set an agent's budget for each topic and for each month. What is left out stays, and null lifts it.",
    access: 'admin',
    params: handlePath,
    body: z.strictObject({ perTopicUsd: limit.optional(), perMonthUsd: limit.optional() }),
    answer: answers.budget.extend({ warning: z.string().optional().describe('Set if the agent reports no cost.') }),
    async handle({ api, params, body }) {
      await wake(api, await setAgentBudget(api.db, params.handle, body));
      api.log.info({ agent: params.handle, ...body }, 'Budget set');
      const agent = (await listAgentsInFull(api.db)).find((one) => one.handle === params.handle);
      return agent && { ...agent.budget, warning: blindBudgetWarning(agent.handle, agent) };
    },
  }),
  route({
    on: 'PUT /topics/:id/budget',
    summary: "Give one topic a budget of its own, in place of its agent's. Null takes that away.",
    access: 'admin',
    params: idPath,
    body: z.strictObject({ usd: limit }),
    answer: answers.nothing,
    async handle({ api, params, body }) {
      await setTopicBudget(api.db, params.id, body.usd);
      await wake(api, { topicIds: [params.id] });
      api.log.info({ topicId: params.id, ...body }, 'Budget set');
      return {};
    },
  }),
];
