import { z } from 'zod';
import { getOwnTopic } from '../../conversations/topics.js';
import { outsideText } from '../../platform/fields.js';
import { shorten } from '../../platform/text.js';
import { logLimits } from '../../turns/log-entry.js';
import { appendToLog, listTurns, readLog } from '../../turns/turn-log.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath } from '../schemas.js';
import { wake } from '../wake.js';

function entryOf<Text extends z.ZodType<string>, More extends z.ZodRawShape>(text: Text, more: More) {
  const key = z.string().regex(/^[ -~]{1,200}$/);
  const diff = z.object({ path: text, oldText: text.optional(), newText: text });
  const step = z.object({ content: text, status: z.enum(['pending', 'inProgress', 'completed', 'canceled']) });
  return z.discriminatedUnion('kind', [
    z.object({ ...more, key, kind: z.enum(['reasoning', 'narration', 'output']), text }),
    z.object({ ...more, key, kind: z.literal('plan'), steps: z.array(step).max(1000) }),
    z.object({
      ...more,
      key,
      kind: z.literal('tool_call'),
      title: text,
      status: z.enum(['pending', 'inProgress', 'completed', 'failed']),
      input: text.optional(),
      output: text.optional(),
      diffs: z.array(diff).max(100).optional(),
    }),
  ]);
}

const cutText = outsideText.transform((text) => shorten(text, logLimits.characters));

/** With the note that it is full. */
const wholeLog = logLimits.bytes + 1;

export const turnLogRoutes: Route[] = [
  route({
    on: 'POST /turns/:id/log',
    summary: "Add to a turn's log. An entry replaces the one with its key.",
    access: 'agent',
    lane: 'appends',
    params: idPath,
    body: z.object({ entries: z.array(entryOf(cutText, {})).max(logLimits.entriesPerCall) }),
    answer: answers.nothing,
    async handle({ api, caller, params, body }) {
      await wake(api, await appendToLog(api.db, caller.id, params.id, body.entries));
      return {};
    },
  }),

  route({
    on: 'GET /turns/:id/log',
    summary: "Read a turn's log, or what has changed in it after a version.",
    access: 'person',
    params: idPath,
    query: z.object({
      after: z.coerce.number().int().min(0).default(0),
      bytes: z.coerce
        .number()
        .int()
        .min(1)
        .max(wholeLog)
        .default(wholeLog)
        .describe('A page ends once it has this many.'),
      page: z
        .string()
        .regex(/^\d{1,18}-\d{1,18}$/, 'Give the nextPage of the last answer.')
        .optional(),
    }),
    answer: z.object({ entries: z.array(entryOf(z.string(), { version: z.int() })), nextPage: z.string().optional() }),
    handle: ({ api, params, query }) => readLog(api.db, params.id, query),
  }),

  listRoute({
    on: 'GET /topics/:id/turns',
    summary: "List a topic's latest turns.",
    access: 'person',
    params: idPath,
    item: answers.turnSummary,
    read: async ({ api, caller, params, query }) =>
      listTurns(api.db, (await getOwnTopic(api.db, params.id, caller)).id, query),
  }),
];
