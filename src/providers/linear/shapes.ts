// Lenient on purpose: Linear omits unset fields or sends null, and adds keys that it does not declare.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';

export const id = z.string().regex(/^[\w-]{1,64}$/, 'must be an ID of 1 to 64 letters, digits or dashes');
/** It names topics and is written into prompts unquoted, so it has to look like a key. */
export const teamKey = z.string().regex(/^[\p{L}\p{N}_]{1,32}$/u, 'must be a team key, such as ENG');
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const text = outsideText.nullish().transform((value) => value ?? '');
const named = z.object({ id, name: outsideText });
const person = z.object({ id: id.nullish(), name: outsideText.nullish() }).nullish();

/** A webhook lists labels, and a query pages them. */
const labels = z.union([z.array(named), z.object({ nodes: z.array(named) }).transform(({ nodes }) => nodes)]);

export const issue = z.object({
  id,
  number: z.int32().positive(),
  url: outsideText,
  title: outsideText,
  description: text,
  createdAt: time.optional(),
  updatedAt: time,
  archivedAt: z.string().nullish(),
  trashed: z.boolean().nullish(),
  state: named.extend({ type: z.string() }).nullish(),
  team: z.object({ id, key: teamKey, name: outsideText.optional() }),
  labels: labels.nullish(),
  creator: person,
});

export const comment = z.object({
  id,
  body: text,
  createdAt: time,
  user: person,
  botActor: z.object({ name: outsideText.nullish() }).nullish(),
  isArtificialAgentSessionRoot: z.boolean().nullish(),
});

export function pageOf<Node extends z.ZodType>(node: Node): z.ZodType<Page<z.output<Node>>> {
  return z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
  });
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

export type Issue = z.output<typeof issue>;
export type Comment = z.output<typeof comment>;
