// The shapes of answers, for the OpenAPI document. The compiler holds each route's handler to its own.
import { z } from 'zod';
import { id, kind, text, time, topic } from '../platform/shapes.js';
import { readinessStates } from '../platform/shared/readiness.js';
import { waitKinds } from '../status/waiting.js';
import { providerSchema } from './schemas.js';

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
    isAnswer: z.literal(true).optional().describe('It answers an ask, so its mentions call nobody.'),
  })
  .meta({ id: 'Message' });

export const file = z.object({ id, name: text, mediaType: text, size: z.int() }).meta({ id: 'File' });

const count = z.number().nullable();
export const usage = z
  .object({ costUsd: count, inputTokens: count, outputTokens: count, cachedTokens: count })
  .describe('What agents have reported. Null is unknown.');
export const waiting = z.object({
  id,
  kind: z.enum(waitKinds),
  reason: text,
  until: time.nullable().describe('Its known end.'),
  nextTryAt: time.nullable().describe('When Doorsill next tries by itself.'),
  scope: z.enum(['topic', 'agent']),
});
export const budget = z.object({ perTopicUsd: count, perMonthUsd: count });

export const work = z.object({
  repos: z.array(
    z.object({
      name: text,
      branch: text.optional().describe('The one that was last registered for the topic.'),
      base: text.optional().describe('The branch that an epic has stacked it on. The default branch, if left out.'),
      merged: z
        .array(z.object({ number: z.int(), headSha: text }))
        .optional()
        .describe("The topic's own merged pull requests there."),
      pullRequest: z
        .object({ number: z.int(), base: text, branch: text.nullable(), isFromFork: z.boolean() })
        .optional()
        .describe("Someone else's, to work on. Add commits to its branch, or with none, only read it."),
    }),
  ),
  profile: text.optional(),
  isPublic: z.literal(true).optional().describe('The reply may be posted where anyone can read it.'),
  isEpic: z.literal(true).optional().describe("Doorsill runs the topic's issue as an epic."),
});

export const topicWork = z.object({
  repos: z.array(text),
  reposReason: text.nullable().describe('Null while nobody has chosen.'),
  profile: text.nullable(),
  profileReason: text.nullable(),
});

export const topicSummary = topic
  .extend(topicWork.shape)
  .extend({
    runner: text.nullable().describe("The name of the runner that has its agent's files."),
    channel: text,
    agent: text,
    title: text.nullable(),
    held: z.enum(['stopped', 'cap']).nullable(),
    waiting: waiting.nullable(),
    usage,
    turnsWithoutCost: z.int().describe('If there are any, its cost is only a lower bound.'),
    budgetUsd: count.describe("Its own, or else its agent's for a topic."),
    hasOwnBudget: z.boolean(),
    working: z.boolean(),
    steerable: z.boolean().describe("Its open turn takes people's messages as they come."),
    queuedMessageIds: z.array(id).describe("People's messages that wait for an open turn to end."),
    droppedMessageIds: z.array(id).describe("People's messages that were dropped before an agent took them up."),
    workingAgents: z.array(text),
    awaitedAgents: z.array(text).describe('Those that have work here which no turn holds.'),
    asking: z.boolean(),
    hasClosableAsk: z.boolean().describe("Its agent has left a question, which a person's message can close."),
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
    checks: z.array(
      z.object({
        id: text,
        name: text,
        state: checkState,
        detail: text,
        url: text.nullable(),
        required: z.literal(true).optional(),
      }),
    ),
  })
  .meta({ id: 'Checks' });

const side = z.enum(['old', 'new']);

export const comment = z
  .object({ id: text, url: text, author: text, body: text })
  .extend(z.object({ withheld: z.boolean(), path: text, line: z.int(), diffHunk: text }).partial().shape)
  .extend(z.object({ startLine: z.int(), side, startSide: side, commit: text, replyTo: text }).partial().shape)
  .extend(z.object({ wholeFile: z.literal(true), outdated: z.literal(true) }).partial().shape)
  .meta({ id: 'Comment' });

const update = z
  .object({ title: text, body: text, labels: z.array(text), team: text, headSha: text, base: text })
  .extend({ draft: z.boolean(), mergeConflict: z.literal(true), unreadable: z.literal(true) })
  .extend({ behindBase: z.literal(true), dequeued: z.object({ reason: text, checks: checks.optional() }) })
  .partial();

export const notification = z
  .object({
    subscriptionId: id,
    provider: providerSchema,
    repo: text,
    kind,
    number: z.int(),
    url: text,
    revision: text,
  })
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
    behindBase: z.literal(true),
    reviews: z.array(z.object({ author: text, state: verdict })),
  })
  .partial();

export const readiness = z.object({ state: z.enum(readinessStates), reason: text });

export const subscription = z
  .object({
    id,
    provider: providerSchema,
    scope: z.enum(['artifact', 'container']),
    kind,
    repo: text,
    topicId: id,
    current,
  })
  .extend({ number: z.int().optional(), project: text.optional(), revision: text, deliveredRevision: text.nullable() })
  .meta({ id: 'Subscription' });

const findings = z.array(z.object({ subject: text, detail: text }));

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
    healed: findings.describe('The first 20 things that it healed, and how.'),
    failed: findings.describe('The first 20 things that it could not read, and why.'),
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
  deferral: text.nullable(),
  usage: usage.extend({ model: text.nullable() }),
  startedAt: time,
  endedAt: time.nullable(),
});

export const agentInFull = rosterEntry.extend({
  waiting: waiting.nullable(),
  openTurns: z.int(),
  budget,
  usage: usage.describe("This month's. Null is unknown."),
  reportsCost: z.boolean().nullable().describe('Whether any of its last ten turns reported a cost.'),
});
