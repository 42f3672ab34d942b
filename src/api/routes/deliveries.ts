import { isGrpcServiceError, ServiceError } from '@temporalio/client';
import { TimeoutError } from 'p-timeout';
import { z } from 'zod';
import { findTrouble } from '../../operations/find-trouble.js';
import { findDeliveries } from '../../operations/find-work.js';
import { retryWork } from '../../operations/retry-work.js';
import { relatedSubjects } from '../../operations/trace.js';
import { traceDelivery } from '../../operations/trace-delivery.js';
import * as operations from '../../operations/work.js';
import { Unavailable } from '../../platform/failures.js';
import { within } from '../../platform/temporal/deadline.js';
import { parseReference } from '../../providers/reference.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { ApiDependencies } from '../dependencies.js';
import { type Route, route } from '../route.js';
import { pageSize, providerSchema } from '../schemas.js';

const safeInQuery = /^[\p{L}\p{N}_./#-]{1,250}$/u;
const subject = z
  .string()
  .trim()
  .max(2000)
  .transform(subjectName)
  .pipe(z.string().regex(safeInQuery, 'Give an issue or pull request, such as ENG-123 or owner/name#7, or its URL.'));
const workflowId = z.string().regex(/^[!-~]{1,1000}$/, "This is not a delivery's or workflow's ID.");

export const deliveryRoutes: Route[] = [
  route({
    on: 'GET /deliveries',
    summary: 'List webhook deliveries, the newest first. A page can be short and still have a nextPage.',
    access: 'admin',
    query: z.object({
      about: subject
        .optional()
        .describe("An issue, with its own pull requests; a pull request; or a repository's checks."),
      provider: providerSchema.optional(),
      outcome: operations.outcome.optional(),
      limit: pageSize(25, 100),
      page: z.string().max(2000).optional(),
    }),
    answer: z.object({ deliveries: z.array(operations.work), nextPage: z.string().nullable() }),
    async handle({ api, query: { about, ...filter } }) {
      const subjects = about
        ? (await relatedSubjects(api.db, about)).filter((name) => safeInQuery.test(name))
        : undefined;
      const { work, nextPage } = await askTemporal(api, () => findDeliveries(api, { ...filter, subjects }));
      return { deliveries: work, nextPage };
    },
  }),

  route({
    on: 'GET /deliveries/:id',
    summary: "Follow a delivery from its webhook to the agent's acknowledgement.",
    access: 'admin',
    params: z.object({ id: workflowId }),
    answer: operations.delivery,
    handle: ({ api, params }) => askTemporal(api, () => traceDelivery(api, params.id)),
  }),

  route({
    on: 'GET /trouble',
    summary:
      'List the workflows, of any kind, that are stuck or have failed, and the origins whose updates were refused, each with its cause. A page has up to `limit` of each of the three.',
    access: 'admin',
    query: z.object({ limit: pageSize(100, 100), page: z.string().max(2000).optional() }),
    answer: z.object({ work: z.array(operations.work), more: z.boolean(), nextPage: z.string().nullable() }),
    async handle({ api, query }) {
      const found = await askTemporal(api, () => findTrouble(api, query));
      return { ...found, more: found.nextPage !== null };
    },
  }),

  route({
    on: 'POST /retries',
    summary:
      'Run failed deliveries again, send refused updates again, or end the back-off of stuck work. Each ID gets its own result.',
    access: 'admin',
    body: z.object({ ids: z.array(workflowId).min(1).max(100) }),
    answer: z.object({ retries: z.array(operations.retry) }),
    async handle({ api, body }) {
      const retries = [];
      for (const id of body.ids) retries.push(await askTemporal(api, () => retryWork(api.db, api.temporal, id)));
      api.log.info({ ids: retries.filter(({ retried }) => retried).map(({ id }) => id) }, 'Work retried');
      return { retries };
    },
  }),
];

/** As workflows are labelled. What is not an issue or repository may be a session's ID. */
function subjectName(text: string): string {
  const { provider, repo, number } = parseReference(text) ?? {};
  if (!provider || !repo) return text;
  return number === undefined ? repo : artifactName(provider, { repo, number });
}

function askTemporal<Result>({ temporal }: ApiDependencies, call: () => Promise<Result>): Promise<Result> {
  return within(temporal, 10_000, call).catch((error: unknown) => {
    const isOutage = error instanceof TimeoutError || error instanceof ServiceError || isGrpcServiceError(error);
    throw isOutage ? new Unavailable(`Temporal, which keeps deliveries, could not answer. ${error.message}`) : error;
  });
}
