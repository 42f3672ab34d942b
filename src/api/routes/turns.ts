import { z } from 'zod';
import type { Account } from '../../accounts/account.js';
import { latestFiles } from '../../conversations/files/attachments.js';
import { storedAmong } from '../../conversations/files/file.js';
import { issueTopicToken } from '../../conversations/topic-tokens.js';
import { outsideText } from '../../platform/fields.js';
import { repoPatternForm } from '../../platform/shared/repositories.js';
import { shorten } from '../../platform/text.js';
import { continueTurn } from '../../turns/continue-turn.js';
import { endTurn } from '../../turns/end-turn.js';
import type { TurnEnd } from '../../turns/ending.js';
import { recall } from '../../turns/history.js';
import { renderPrompt } from '../../turns/prompt.js';
import { proveLongTrial } from '../../turns/trials.js';
import type { LeasedTurn } from '../../turns/turn.js';
import { getOwnTurn, renewLease } from '../../turns/turns.js';
import * as answers from '../answers.js';
import { bearerToken } from '../callers.js';
import type { ApiDependencies } from '../dependencies.js';
import { longPoll } from '../long-poll.js';
import { type Route, route } from '../route.js';
import { idPath, optional, ownId, profileName, prose, requestId, waitSeconds } from '../schemas.js';
import { leaseFor, waitForTurn } from '../wait-for-turn.js';
import { wake } from '../wake.js';

async function end(
  api: ApiDependencies,
  agent: Account,
  turnId: string,
  outcome: TurnEnd,
): Promise<Record<string, never>> {
  const unsettled = await endTurn(api.db, agent, turnId, outcome);
  if (unsettled) await wake(api, { turns: [unsettled] });
  return {};
}

const turnAnswer = z.object({
  id: z.uuid(),
  topic: answers.topic,
  items: z.array(answers.item),
  prompt: z.string(),
  attempt: z.int(),
  leaseSeconds: z.int(),
  work: answers.work,
  files: z
    .array(answers.file)
    .describe('Those that its items link to. The prompt names any that could not be fetched.'),
  previousTurnId: z.uuid().nullable().describe("The agent's last turn in this topic, on any runner."),
});

const runner = z.object({
  name: optional(prose(200)).describe("For people, such as its machine's name."),
  repos: optional(z.array(z.string().regex(repoPatternForm, 'Give owner/name or owner/*.')).max(1000)).describe(
    'What it serves. With several, a person is asked about a topic that has none.',
  ),
  profiles: optional(z.array(profileName).max(100)),
});

function handOver(api: ApiDependencies, turn: LeasedTurn | undefined): z.input<typeof turnAnswer> | undefined {
  if (!turn) return undefined;
  const { id, agent, topic, items, attempt, work, previousTurnId } = turn;
  api.log.info({ turnId: id, agent, topicId: topic.id, items: items.length, attempt }, 'Turn leased');
  return {
    id,
    topic,
    items,
    prompt: renderPrompt(turn),
    attempt,
    leaseSeconds: api.leaseSeconds,
    work,
    files: storedAmong(turn.files),
    previousTurnId,
  };
}

export const turnRoutes: Route[] = [
  route({
    on: 'POST /turns',
    summary: 'Lease the pending items of one topic, waiting for some if there are none.',
    access: 'agent',
    body: z.object({
      waitSeconds,
      runnerId: optional(requestId).describe(
        'A topic stays with the runner that took its last turn, while that one lives.',
      ),
      runner: optional(runner),
      withTopicToken: optional(z.boolean()).describe("Adds the topic's token to the answer, which saves a request."),
    }),
    statuses: [200, 204],
    answer: turnAnswer.extend({ topicToken: z.string().optional() }),
    async handle({ api, caller, body, request, response }) {
      const answer = handOver(api, await waitForTurn(api, request, response, body));
      if (!body.withTopicToken || !answer) return answer;
      // The turn is leased, so it must reach its agent even with no token.
      const issuing = issueTopicToken(api.db, caller, bearerToken(request) ?? '', answer.topic.id);
      return { ...answer, topicToken: await issuing.catch(() => undefined) };
    },
  }),

  route({
    on: 'POST /turns/:id/continue',
    summary: 'Lease a turn for work that the agent has gone on with by itself since this one completed.',
    access: 'agent',
    params: idPath,
    statuses: [200, 204],
    answer: turnAnswer,
    handle: async ({ api, caller, params, response }) =>
      handOver(api, await leaseFor(api, caller, response, (terms) => continueTurn(api.db, params.id, terms))),
  }),

  route({
    on: 'POST /turns/:id/heartbeat',
    summary: 'Renew the lease. With waitSeconds, the answer then waits for a cancellation, for at most half a lease.',
    access: 'agent',
    lane: 'heartbeats',
    params: idPath,
    body: z.object({ waitSeconds }),
    answer: z.object({ cancelled: z.boolean() }),
    async handle({ api, caller, params: { id }, body, request, response }) {
      const renewed = await renewLease(api.db, id, caller.id, api.leaseSeconds);
      const provenIn = renewed && (await proveLongTrial(api.db, id));
      if (provenIn) await wake(api, { topicIds: [provenIn] });
      if (renewed && body.waitSeconds === 0) return { cancelled: false };
      const ended = await longPoll(api, request, response, {
        key: caller.id,
        waitSeconds: Math.min(body.waitSeconds, api.leaseSeconds / 2),
        look: async () => (await getOwnTurn(api.db, id, caller.id)).state !== 'open' || !renewed || undefined,
      });
      return { cancelled: ended === true };
    },
  }),

  route({
    on: 'POST /turns/:id/complete',
    summary: "Acknowledge the turn's items, and post its reply. 409 if the lease was lost.",
    access: 'agent',
    params: idPath,
    // A blank reply is no reply: an origin would refuse it.
    body: z.object({
      reply: outsideText.nullish().transform((text) => (text?.trim() ? text : undefined)),
      heard: optional(z.array(ownId).max(10_000)).describe(
        'Of the items that joined the turn, those that reached the agent. Any other comes again.',
      ),
    }),
    answer: answers.nothing,
    handle: ({ api, caller, params, body }) => end(api, caller, params.id, { state: 'completed', ...body }),
  }),

  route({
    on: 'POST /turns/:id/fail',
    summary: "Have the turn's items offered again, or parked after their last attempt. 409 if the lease was lost.",
    access: 'agent',
    params: idPath,
    body: z.object({ error: outsideText.transform((text) => shorten(text, 10_000)) }),
    answer: answers.nothing,
    handle: ({ api, caller, params, body }) => end(api, caller, params.id, { state: 'failed', ...body }),
  }),

  route({
    on: 'POST /turns/:id/release',
    summary: 'Give the turn back at no cost to its items, even after its lease has expired.',
    access: 'agent',
    params: idPath,
    answer: answers.nothing,
    handle: ({ api, caller, params }) => end(api, caller, params.id, { state: 'cancelled' }),
  }),

  route({
    on: 'GET /turns/:id/history',
    summary: 'Render what was said in the topic before this turn, for an agent that does not remember it.',
    access: 'agent',
    params: idPath,
    query: z.object({
      after: ownId.optional().describe("One of the agent's earlier turns. Only what has come since is given."),
    }),
    answer: z.object({ history: z.string().nullable(), files: z.array(answers.file) }),
    async handle({ api: { db }, caller, params, query: { after } }) {
      const { topicId, state } = await getOwnTurn(db, params.id, caller.id);
      const history = state === 'open' ? await recall(db, topicId, caller.id, after) : null;
      return { history, files: history === null ? [] : storedAmong(await latestFiles(db, topicId, caller.id)) };
    },
  }),
];
