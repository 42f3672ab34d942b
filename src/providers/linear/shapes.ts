// Lenient on purpose: Linear omits unset fields or sends null, and adds keys that it does not declare.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { teamKeySchema } from '../reference.js';

export const id = z.string().regex(/^[\w-]{1,64}$/, 'must be an ID of 1 to 64 letters, digits or dashes');
/** For a field that we can do without. If it is not as expected, it counts as missing. */
export function dispensable<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<z.ZodNullable<Schema>>> {
  return schema.nullish().catch(undefined);
}

export const epochTime = z.iso.datetime({ offset: true }).transform(Date.parse);
const text = outsideText.nullish().transform((value) => value ?? '');
const named = z.object({ id, name: outsideText });
export const person = dispensable(z.object({ id: dispensable(id), name: dispensable(outsideText) }));

/** A webhook lists labels, and a query pages them. */
const labels = z.union([z.array(named), z.object({ nodes: z.array(named) }).transform(({ nodes }) => nodes)]);

export const address = z.object({
  number: z.int32().positive(),
  url: outsideText,
  team: z.object({ id, key: teamKeySchema, name: dispensable(outsideText) }),
});

/** Linear omits an empty description, or sends null. Here only an unreadable one is null. */
export const issueContent = z.object({
  id,
  title: dispensable(outsideText),
  description: z.union([text, z.null()]).catch(null),
  archivedAt: dispensable(z.string()),
  trashed: dispensable(z.boolean()),
  state: dispensable(named.extend({ type: z.string() })),
  labels: dispensable(labels),
  creator: person,
});

export const issue = issueContent.extend({ ...address.shape, title: outsideText, updatedAt: epochTime });

/** A query gives an object, and a webhook the same as a string of JSON. */
const botActor = z.preprocess(
  (value) => (typeof value === 'string' ? parseBot(value) : value),
  z.object({ name: dispensable(outsideText), userDisplayName: dispensable(outsideText) }),
);

function parseBot(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // A bot wrote it, even if its name cannot be read.
    return {};
  }
}

/** Who wrote a comment, and what it is about. `commentContextFields` selects the same. */
export const commentContext = z.object({
  user: person,
  botActor: dispensable(botActor),
  externalUser: person,
  quotedText: dispensable(outsideText),
  parent: dispensable(z.object({ id, body: outsideText })),
});

export const comment = commentContext.extend({ id, body: text, createdAt: epochTime });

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
export type IssueContent = z.output<typeof issueContent>;
export type IssueAddress = z.output<typeof address>;
export type CommentContext = z.output<typeof commentContext>;
