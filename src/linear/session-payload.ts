import { z } from 'zod';
import { outsideText } from '../domain/fields.js';
import { shorten } from '../domain/text.js';
import { id } from './shapes.js';

// Lenient on purpose: Linear omits unset fields or sends null, and adds keys that it does not declare.
const label = outsideText
  .transform((text) => shorten(text, 1000))
  .nullish()
  .catch(null);
const time = z.iso.datetime({ offset: true }).nullish().catch(null);
const person = z.object({ id: id.nullish(), name: label }).nullish().catch(null);
const withBody = z.object({ id: z.string().nullish(), body: outsideText.nullish() });

const agentSession = z.object({
  id,
  createdAt: time,
  creatorId: id.nullish(),
  creator: person,
  issueId: id.nullish(),
  issue: z
    .object({
      id,
      // It names a topic and is written into prompts unquoted, so it has to look like an identifier.
      identifier: z
        .string()
        .regex(/^[\p{L}\p{N}_-]{1,64}$/u)
        .nullish()
        .catch(null),
      title: label,
      url: label,
      description: outsideText.nullish(),
    })
    .nullish(),
  comment: withBody.nullish().catch(null),
});

export const sessionCreated = z.object({
  createdAt: time,
  agentSession,
  promptContext: outsideText.nullish(),
  guidance: z.array(withBody).nullish().catch(null),
  previousComments: z.array(withBody).nullish().catch(null),
});

export const sessionPrompted = z.object({
  createdAt: time,
  agentSession,
  agentActivity: z.object({
    id,
    createdAt: time,
    user: person,
    content: z.object({ body: outsideText }),
  }),
});

export const stopSignal = z.object({ agentActivity: z.object({ signal: z.literal('stop') }) });

export type AgentSession = z.output<typeof agentSession>;
export type SessionCreated = z.output<typeof sessionCreated>;
export type SessionPrompted = z.output<typeof sessionPrompted>;
