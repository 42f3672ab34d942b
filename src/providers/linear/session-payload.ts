// Lenient on purpose: Linear omits unset fields or sends null, and adds keys that it does not declare.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { shorten } from '../../platform/text.js';
import { dispensable, id } from './shapes.js';

const label = dispensable(outsideText.transform((text) => shorten(text, 1000)));
export const optionalTime = dispensable(z.iso.datetime({ offset: true }));
export const optionalId = dispensable(id);
export const person = dispensable(z.object({ id: optionalId, name: label }));
export const withBody = z.object({
  id: optionalId,
  body: dispensable(outsideText),
  quotedText: dispensable(outsideText),
});

export const sessionIssue = z.object({
  id,
  // It names a topic and is written into prompts unquoted, so it has to look like an identifier.
  identifier: dispensable(z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u)),
  title: label,
  url: label,
  description: dispensable(outsideText),
});

export const agentSession = z.object({
  id,
  createdAt: optionalTime,
  creatorId: optionalId,
  creator: person,
  issueId: optionalId,
  issue: dispensable(sessionIssue),
  commentId: optionalId,
  sourceCommentId: optionalId,
  comment: dispensable(withBody),
  /** Only a query has it, for a session that was begun from another thread. */
  sourceComment: dispensable(withBody),
});

export const promptActivity = z
  .object({
    id,
    createdAt: optionalTime,
    updatedAt: optionalTime,
    userId: optionalId,
    user: person,
    sourceCommentId: optionalId,
    signal: dispensable(z.string()),
    content: dispensable(z.object({ body: dispensable(outsideText), title: dispensable(outsideText) })),
  })
  .refine(({ signal, content }) => signal === 'stop' || typeof content?.body === 'string', {
    path: ['content', 'body'],
    message: 'A prompt needs its text',
  });

export const sessionCreated = z.object({
  createdAt: optionalTime,
  agentSession,
  /** The opening prompt, which is part of the session's start and no follow-up. */
  agentActivity: dispensable(promptActivity),
  promptContext: dispensable(outsideText),
  guidance: dispensable(z.array(dispensable(withBody))),
  previousComments: dispensable(z.array(dispensable(withBody))),
});

export const sessionPrompted = z.object({ createdAt: optionalTime, agentSession, agentActivity: promptActivity });

export const unassigned = z.object({
  createdAt: optionalTime,
  notification: z.object({
    id: optionalId,
    createdAt: optionalTime,
    issueId: optionalId,
    issue: dispensable(sessionIssue),
  }),
});

export const permissionChange = z.object({ removedTeamIds: z.array(id).max(1000).catch([]) });

export type AgentSession = z.output<typeof agentSession>;
export type SessionCreated = z.output<typeof sessionCreated>;
export type SessionPrompted = z.output<typeof sessionPrompted>;
