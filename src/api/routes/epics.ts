import { z } from 'zod';
import { time, topic } from '../../platform/shapes.js';
import { childStates, epicStates } from '../../platform/shared/epic.js';
import { skipChild } from '../../routing/epics/go-on.js';
import { getEpic, listEpics } from '../../routing/epics/read-epics.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { ownId } from '../schemas.js';
import { wake } from '../wake.js';

const [text, amount] = [z.string(), z.number().nullable()];
const cost = {
  costUsd: amount,
  hasUnknownCost: z.boolean().describe('Some turn reported none, so costUsd is a lower bound.'),
};
const issueName = z.string().regex(/^[\w-]{1,64}$/, 'Give an issue, such as ENG-1.');
const epicPath = z.object({ issue: issueName });

const summary = z.object({
  id: text.describe("Its parent issue's."),
  identifier: text,
  title: text,
  url: text.nullable(),
  topic,
  state: z.enum(epicStates),
  headline: text.nullable().describe('Null until its sub-issues have been read.'),
  hold: text.nullable().describe('Why nothing new starts.'),
  trouble: text.nullable().describe('Why a provider could not be called. Doorsill keeps trying.'),
  ...cost,
  budgetUsd: amount,
  startedAt: time,
  endedAt: time.nullable(),
});

const epicIssue = z.object({
  id: text,
  identifier: text,
  title: text,
  url: text,
  parentId: text.nullable(),
  isOutside: z.boolean().describe('It blocks a sub-issue, and is none itself.'),
  state: z.enum(childStates),
  reason: text,
  blockerIds: z.array(text).describe("Its own blockers, and its parents'."),
  waitsFor: z.array(text).describe('Those of them that hold it now.'),
  topic: topic.nullable(),
  pulls: z.array(z.object({ name: text, url: text, state: z.enum(['open', 'closed', 'merged']) })),
  stackedOn: text.nullable(),
  ...cost,
});

export const epicRoutes: Route[] = [
  listRoute({
    on: 'GET /epics',
    summary: 'List the epics: those that have not ended first, then the newest.',
    access: 'person',
    filters: z.object({
      topicId: ownId.optional().describe("Only those whose parent or sub-issue is this topic's issue."),
    }),
    item: summary.meta({ id: 'EpicSummary' }),
    read: ({ api, query }) => listEpics(api.db, query),
  }),

  route({
    on: 'GET /epics/:issue',
    summary: "Read an epic's graph, by its parent's identifier or UUID. Each issue comes after its blockers.",
    access: 'person',
    params: epicPath,
    answer: summary.extend({ issues: z.array(epicIssue) }).meta({ id: 'Epic' }),
    handle: ({ api, params }) => getEpic(api.db, params.issue),
  }),

  route({
    on: 'POST /epics/:issue/skip',
    summary: 'Go on without a sub-issue that has failed, was cancelled, or is left to a person.',
    access: 'person',
    params: epicPath,
    body: z.object({ child: issueName }),
    answer: answers.nothing,
    async handle({ api, caller, params, body }) {
      const { id } = await getEpic(api.db, params.issue);
      await wake(api, await skipChild(api.db, id, body.child, caller === 'admin' ? 'an admin' : caller.handle));
      api.log.info({ epic: params.issue, child: body.child }, 'Sub-issue left out');
      return {};
    },
  }),
];
