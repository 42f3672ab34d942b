import { randomUUID } from 'node:crypto';
import { z } from 'zod';

const ownId = z
  .uuidv4()
  .nullish()
  .transform((id) => id ?? randomUUID());
const body = z.string().min(1).max(250_000);
const optionText = z.string().min(1).max(256);

const content = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['thought', 'elicitation', 'response', 'error']), body }),
  z.strictObject({
    type: z.literal('action'),
    action: z.string().min(1),
    parameter: z.string(),
    result: z.string().nullish(),
  }),
]);

const selectMetadata = z.object({
  options: z
    .array(z.object({ value: optionText, label: optionText.optional() }))
    .min(1)
    .max(100),
});

export const activityInput = z
  .object({
    id: ownId,
    agentSessionId: z.string(),
    content,
    signal: z.string().nullish(),
    signalMetadata: z.record(z.string(), z.unknown()).nullish(),
    ephemeral: z.boolean().nullish(),
  })
  .refine(
    ({ signal, content }) => signal !== 'select' || content.type === 'elicitation',
    'Only an elicitation can have the select signal.',
  )
  .refine(
    ({ signal, signalMetadata }) => signal !== 'select' || selectMetadata.safeParse(signalMetadata).success,
    'The select signal needs signalMetadata.options: 1 to 100 of {value, label?}, 256 characters each.',
  )
  .refine(
    ({ ephemeral, content }) => !ephemeral || content.type === 'thought' || content.type === 'action',
    'Only a thought or an action can be ephemeral.',
  );

const links = z.array(z.object({ label: z.string().min(1), url: z.url() }));
const planStep = z.object({
  content: z.string().min(1),
  status: z.enum(['pending', 'inProgress', 'completed', 'canceled']),
});

export const sessionUpdateInput = z
  .object({
    externalUrls: links.nullish(),
    addedExternalUrls: links.nullish(),
    plan: z.array(planStep).min(1).max(100).nullish(),
  })
  .refine(
    ({ externalUrls, addedExternalUrls }) => !(externalUrls && addedExternalUrls),
    'externalUrls cannot be combined with addedExternalUrls.',
  );

export const issueInput = z.object({
  id: ownId,
  teamId: z.guid(),
  title: z.string().trim().min(1).max(255),
  description: z.string().max(250_000).nullish(),
  projectId: z.guid().nullish(),
  parentId: z.string().nullish(),
});

export const issueUpdateInput = z.object({ stateId: z.guid().nullish(), parentId: z.string().nullish() });

export const relationInput = z
  .object({ id: ownId, issueId: z.string(), relatedIssueId: z.string(), type: z.string() })
  .refine(({ issueId, relatedIssueId }) => issueId !== relatedIssueId, 'An issue cannot be related to itself.');

export const commentInput = z.object({ id: ownId, issueId: z.string(), body, parentId: z.guid().nullish() });

export const reactionInput = z
  .object({ id: ownId, emoji: z.string().min(1), commentId: z.guid().nullish(), issueId: z.string().nullish() })
  .refine(({ commentId, issueId }) => !commentId !== !issueId, 'Exactly one of commentId and issueId must be given.');
