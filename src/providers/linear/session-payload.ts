// Lenient on purpose: Linear omits unset fields or sends null, and adds keys that it does not declare.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { shorten } from '../../platform/text.js';
import { id } from './shapes.js';

const label = outsideText
  .transform((text) => shorten(text, 1000))
  .nullish()
  .catch(null);
const time = z.iso.datetime({ offset: true }).nullish().catch(null);
export const person = z.object({ id: id.nullish(), name: label }).nullish().catch(null);
const optionalId = id.nullish().catch(null);
const withBody = z.object({ id: optionalId, body: outsideText.nullish() });

export const sessionIssue = z.object({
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
});

export const agentSession = z.object({
  id,
  createdAt: time,
  creatorId: id.nullish(),
  creator: person,
  issueId: id.nullish(),
  issue: sessionIssue.nullish(),
  commentId: optionalId,
  sourceCommentId: optionalId,
  comment: withBody.nullish().catch(null),
});

export const promptActivity = z
  .object({
    id,
    createdAt: time,
    updatedAt: time,
    userId: optionalId,
    user: person,
    sourceCommentId: optionalId,
    signal: z.string().nullish().catch(null),
    content: z.object({ body: outsideText.nullish() }).nullish(),
  })
  .refine(({ signal, content }) => signal === 'stop' || typeof content?.body === 'string', {
    path: ['content', 'body'],
    message: 'A prompt needs its text',
  });

export const sessionCreated = z.object({
  createdAt: time,
  agentSession,
  promptContext: outsideText.nullish(),
  guidance: z.array(withBody).nullish().catch(null),
  previousComments: z.array(withBody).nullish().catch(null),
});

export const sessionPrompted = z.object({ createdAt: time, agentSession, agentActivity: promptActivity });

export const unassigned = z.object({
  createdAt: time,
  notification: z.object({ id, createdAt: time, issueId: id, issue: sessionIssue.nullish(), actor: person }),
});

export const permissionChange = z.object({ removedTeamIds: z.array(id).max(1000).catch([]) });

export type AgentSession = z.output<typeof agentSession>;
export type SessionCreated = z.output<typeof sessionCreated>;
export type SessionPrompted = z.output<typeof sessionPrompted>;
