// What an operator sees of Doorsill's work.
import { z } from 'zod';
import { id, text, time, topic } from '../platform/shapes.js';

/** `no_effect`: it was handled, and was news to no agent. `stuck`: it is running, and not getting on. */
export const outcome = z.enum(['running', 'stuck', 'delivered', 'no_effect', 'failed']);
export type Outcome = z.infer<typeof outcome>;

/** The latest run of a workflow. A delivery's ID is the one in its webhook's header. */
export const work = z
  .object({
    id: text,
    workflowType: text,
    summary: text,
    provider: text.nullable(),
    subject: text.nullable(),
    agent: text.nullable(),
    outcome,
    cause: text.nullable().describe('Why it failed or is stuck.'),
    recovered: z.boolean().optional().describe('Its webhook never came, and a sweep brought it.'),
    retryable: z.boolean(),
    startedAt: time,
    endedAt: time.nullable(),
    temporalUrl: text.nullable().describe('Null unless Doorsill knows where the Temporal UI is.'),
  })
  .meta({ id: 'Work' });
export type Work = z.infer<typeof work>;

export const moment = z.object({
  at: time.nullable().describe('Null for what has yet to happen.'),
  state: z.enum(['done', 'waiting', 'failed']),
  what: text,
  detail: text.optional(),
});
export type Moment = z.infer<typeof moment>;

export const delivery = work.extend({ topicIds: z.array(id), timeline: z.array(moment) });
export type Delivery = z.infer<typeof delivery>;

export const retry = z.object({ id: text, retried: z.boolean(), reason: text.optional() });
export type Retry = z.infer<typeof retry>;

export const parkedItem = z
  .object({
    id,
    agent: text,
    topic,
    type: z.enum(['message', 'forge']),
    excerpt: text,
    attempts: z.int(),
    error: text.nullable().describe('What its last turn ended with.'),
    parkedAt: time,
    held: z.enum(['stopped', 'cap']).nullable().describe('What in its topic would hold it back after a release.'),
  })
  .meta({ id: 'ParkedItem' });
export type ParkedItem = z.infer<typeof parkedItem>;

export const overdueSubscription = z.object({
  id,
  name: text,
  agent: text,
  topic,
  waitingSince: time,
  unacknowledged: z.int(),
  parked: z.int(),
});
export type OverdueSubscription = z.infer<typeof overdueSubscription>;
