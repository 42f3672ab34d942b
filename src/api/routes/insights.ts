import { z } from 'zod';
import { readInsights, readInsightTopics } from '../../operations/insights/read-insights.js';
import { type FigureName, figureNames, figures, waitReasons, withoutRepo } from '../../platform/shared/insights.js';
import { repoNameForm } from '../../platform/shared/repositories.js';
import { type Route, route } from '../route.js';
import { handle, instant, pageSize } from '../schemas.js';

const filters = z.object({
  since: instant.optional().describe('30 days before until, by default.'),
  until: instant.optional().describe('Not included. The end of today in UTC, by default.'),
  agent: handle.optional(),
  repo: z
    .string()
    .refine((repo) => repo === withoutRepo || repoNameForm.test(repo), `Give owner/name, or ${withoutRepo}.`)
    .optional()
    .describe(`owner/name, or ${withoutRepo} for topics that have no repository.`),
});

const amount = z.number().nullable();
const amounts = Object.fromEntries(figureNames.map((name) => [name, amount.describe(figures[name].counted)]));
const row = z.object({
  ...(amounts as Record<FigureName, typeof amount>),
  secondsWaitingFor: z.record(z.enum(waitReasons), amount).describe('These can overlap.'),
  lowerBounds: z.array(z.enum(figureNames)).describe('The figures that leave out what was not reported or recorded.'),
});
const period = { since: z.string(), until: z.string() };

export const insightRoutes: Route[] = [
  route({
    on: 'GET /insights',
    summary: 'Count what agents did in a period: in all, by agent, by repository and over time. Unknown is null.',
    access: 'person',
    query: filters,
    answer: z.object({
      ...period,
      total: row,
      byAgent: z.array(row.extend({ agent: z.string() })),
      byRepo: z.array(row.extend({ repo: z.string().nullable() })),
      series: z.array(row.extend(period)).describe('Days of UTC, or runs of whole weeks if there are over 92 days.'),
    }),
    handle: ({ api, query }) => readInsights(api.db, query),
  }),
  route({
    on: 'GET /insights/topics',
    summary: 'List the topics behind one figure, the greatest first.',
    access: 'person',
    query: filters.extend({
      figure: z.enum(figureNames),
      limit: pageSize(50, 500),
      offset: z.coerce.number().int().min(0).default(0),
    }),
    answer: z.object({
      topics: z.array(
        row.extend({ id: z.uuid(), name: z.string(), title: z.string().nullable(), agents: z.array(z.string()) }),
      ),
      count: z.int().describe('Of all pages.'),
    }),
    handle: ({ api, query }) => readInsightTopics(api.db, query),
  }),
];
