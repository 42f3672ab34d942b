// The shapes of answers, for the OpenAPI document. The compiler holds each route's handler to its own.
import { z } from 'zod';
import { id, kind, provider, text, time, topic } from '../platform/shapes.js';

export { topic };
export const nothing = z.object({});
export const role = z.enum(['manager', 'peer']);
const message = z.object({ author: text, text, onBehalfOf: text.optional() });

export const ask = z
  .object({
    id,
    topicId: id,
    agent: text,
    questions: z.array(z.object({ text, options: z.array(z.object({ value: text, label: text.optional() })) })),
    permission: z.boolean(),
    state: z.enum(['open', 'answered', 'abandoned']),
    answers: z.array(text).nullable(),
    answeredBy: text.nullable(),
    createdAt: time,
  })
  .meta({ id: 'Ask' });

export const postedMessage = message
  .extend({
    id,
    position: z.int(),
    authorKind: z.enum(['user', 'agent', 'system']),
    createdAt: time,
    ask: ask.optional(),
  })
  .meta({ id: 'Message' });

export const topicSummary = topic
  .extend({
    channel: text,
    agent: text,
    title: text.nullable(),
    held: z.enum(['stopped', 'cap']).nullable(),
    working: z.boolean(),
    asking: z.boolean(),
    unread: z.object({ count: z.int(), from: z.int().nullable() }),
    inbox: z.object({ pending: z.int(), parked: z.int() }),
    toolsListedAt: time.nullable(),
    lastPosition: z.int(),
    updatedAt: time,
  })
  .meta({ id: 'TopicSummary' });

const state = z.enum(['open', 'closed', 'merged']);
const verdict = z.enum(['approved', 'changes_requested', 'commented', 'dismissed']);
const gone = z.enum(['deleted', 'transferred', 'removed']);
const checkState = z.enum(['success', 'failure', 'pending']);

const checks = z
  .object({
    headSha: text,
    state: z.enum([...checkState.options, 'none']),
    checks: z.array(z.object({ id: text, name: text, state: checkState, detail: text, url: text.nullable() })),
  })
  .meta({ id: 'Checks' });

export const comment = z
  .object({ id: text, url: text, author: text, body: text })
  .extend(z.object({ withheld: z.boolean(), path: text, line: z.int(), diffHunk: text }).partial().shape)
  .meta({ id: 'Comment' });

const update = z
  .object({ title: text, body: text, labels: z.array(text), team: text, headSha: text, base: text })
  .extend({ draft: z.boolean(), mergeConflict: z.literal(true), unreadable: z.literal(true) })
  .partial();

export const notification = z
  .object({ subscriptionId: id, provider, repo: text, kind, number: z.int(), url: text, revision: text })
  .extend({ change: z.enum(['opened', 'state', 'update', 'comment', 'review', 'checks']) })
  .extend(
    z
      .object({ title: text, state: z.union([state, verdict]), stateName: text, gone, comment, checks, update })
      .partial().shape,
  )
  .meta({ id: 'Notification' });

export const item = z.discriminatedUnion('type', [
  z.object({ id, type: z.literal('message'), message }),
  z.object({ id, type: z.literal('forge'), notification }),
]);

export const current = z
  .object({ title: text, url: text, state, stateName: text, gone, labels: z.array(text), headSha: text, checks })
  .extend({
    draft: z.boolean(),
    mergeConflict: z.boolean(),
    reviews: z.array(z.object({ author: text, state: verdict })),
  })
  .partial();

export const subscription = z
  .object({ id, provider, scope: z.enum(['artifact', 'container']), kind, repo: text, topicId: id, current })
  .extend({ number: z.int().optional(), project: text.optional(), revision: text, deliveredRevision: text.nullable() })
  .meta({ id: 'Subscription' });

export const sweep = z
  .object({
    id: z.int(),
    startedAt: time,
    endedAt: time.nullable(),
    total: z.int(),
    targets: z.int(),
    requests: z.int(),
  })
  .extend({
    notModified: z.int(),
    diffs: z.int(),
    catchUps: z.int(),
    recovered: z.int(),
    failures: z.int(),
    cutShort: z.record(z.string(), text),
  })
  .meta({ id: 'Sweep' });

export const rosterEntry = z.object({
  id,
  handle: text,
  role,
  parent: text.nullable(),
  limits: z.array(text).nullable(),
  homeChannelId: id,
  inbox: z.object({ pending: z.int(), leased: z.int(), parked: z.int() }),
});

export const turnSummary = z.object({
  id,
  agent: text,
  state: z.enum(['open', 'completed', 'failed', 'expired', 'cancelled']),
  about: z.array(text),
  error: text.nullable(),
  startedAt: time,
  endedAt: time.nullable(),
});
