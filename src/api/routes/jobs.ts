import { z } from 'zod';
import { cronLine, timeZoneName } from '../../operations/job.js';
import { addJob, describeJobs, removeJob, setJobPaused } from '../../operations/manage-jobs.js';
import { runJobNow } from '../../operations/run-job.js';
import { id, text, time, topic } from '../../platform/shapes.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handle, prose } from '../schemas.js';

const name = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'A name is 1 to 64 letters, digits, dashes or underscores.');
const namePath = z.object({ name });
const job = z
  .object({ id, name: text, agent: text, cron: text, timeZone: text, text, paused: z.boolean() })
  .extend({ nextRunAt: time.nullable(), lastRun: z.object({ topic, at: time }).nullable() })
  .extend({ skippedAt: time.nullable().describe('When a run was left out because the last had not finished.') })
  .meta({ id: 'Job' });

const pausing = (verb: 'pause' | 'resume', summary: string): Route =>
  route({
    on: `POST /jobs/:name/${verb}`,
    summary,
    access: 'admin',
    params: namePath,
    answer: answers.nothing,
    async handle({ api, params }) {
      await setJobPaused(api.db, api.temporal, params.name, verb === 'pause');
      api.log.info({ job: params.name }, `Job ${verb}d`);
      return {};
    },
  });

export const jobRoutes: Route[] = [
  route({
    on: 'POST /jobs',
    summary: 'Give an agent a task on a cron schedule. Each run is a new topic.',
    access: 'admin',
    body: z.object({
      name,
      agent: handle,
      cron: cronLine,
      timeZone: timeZoneName.default('UTC'),
      text: prose(100_000),
    }),
    statuses: [201],
    answer: job,
    async handle({ api, body }) {
      await addJob(api.db, api.temporal, body);
      api.log.info({ job: body.name, agent: body.agent }, 'Job added');
      return (await describeJobs(api.db, api.temporal)).find((one) => one.name === body.name);
    },
  }),
  listRoute({
    on: 'GET /jobs',
    summary: 'List the jobs, each with its next and its last run.',
    access: 'person',
    item: job,
    read: ({ api }) => describeJobs(api.db, api.temporal),
  }),
  pausing('pause', 'Begin no more runs of a job until it is resumed.'),
  pausing('resume', 'Resume a job, from its next time.'),
  route({
    on: 'POST /jobs/:name/run',
    summary: 'Run a job now. 409 while its last run is unfinished.',
    access: 'admin',
    params: namePath,
    answer: z.object({ topicId: id }),
    handle: async ({ api, params }) => ({ topicId: await runJobNow(api.db, params.name) }),
  }),
  route({
    on: 'DELETE /jobs/:name',
    summary: 'Remove a job. Its topics stay.',
    access: 'admin',
    params: namePath,
    async handle({ api, params }) {
      await removeJob(api.db, api.temporal, params.name);
      api.log.info({ job: params.name }, 'Job removed');
    },
  }),
];
