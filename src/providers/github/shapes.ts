// GitHub's objects, as far as webhooks and REST agree on them. Both are read through these, so neither can differ.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';

/** IDs can pass 2^53, so they are kept as text. */
export const id = z.union([z.number(), z.bigint()]).transform(String);
export const sha = z.string().regex(/^\w{1,64}$/);
const repoName = z.string().regex(/^[\w.-]{1,100}\/(?!\.\.?$)[\w.-]{1,100}$/, 'must be owner/name');
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const text = outsideText.nullish().transform((value) => value ?? '');
/** For a field that we can do without: null, or a type that we do not expect, counts as absent. */
export const dispensable = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const user = z
  .object({ login: outsideText, id: id.optional(), type: z.string().optional() })
  .nullish()
  .transform((user) => ({ login: user?.login ?? 'ghost', id: user?.id, isBot: user?.type === 'Bot' }));

export const app = z.object({ slug: z.string() });
export const installation = z.object({ id: z.number(), permissions: z.record(z.string(), z.string()).catch({}) });
export const repository = z.object({
  id,
  full_name: repoName,
  private: z.boolean().optional(),
  default_branch: dispensable(outsideText),
});
export const account = z.object({ id });

export const issue = z.object({
  node_id: dispensable(outsideText),
  number: z.int32().positive(),
  html_url: outsideText,
  title: outsideText,
  body: text,
  user,
  state: z.enum(['open', 'closed']).optional(),
  labels: dispensable(z.array(z.object({ id: id.optional(), name: outsideText }))),
  created_at: dispensable(time),
  closed_at: dispensable(time),
  updated_at: time,
  /** Present when the issue is a pull request's other half. */
  pull_request: z.object({}).nullish(),
  repository_url: dispensable(z.string()),
});

export const pullRequest = issue.extend({
  head: z.object({ sha, ref: outsideText.optional(), repo: z.object({ id }).nullish().catch(null) }),
  base: dispensable(z.object({ ref: outsideText, repo: dispensable(repository) })),
  draft: dispensable(z.boolean()),
  merged: z.boolean().nullish(),
  merged_at: z.string().nullish(),
  mergeable: dispensable(z.boolean()),
  mergeable_state: dispensable(z.string()),
});

export const comment = z.object({ id, html_url: outsideText, user, body: text, created_at: time });

export const inlineComment = comment.extend({
  path: outsideText,
  subject_type: dispensable(z.string().toLowerCase()),
  line: dispensable(z.int()),
  start_line: dispensable(z.int()),
  original_line: dispensable(z.int()),
  original_start_line: dispensable(z.int()),
  side: dispensable(z.enum(['LEFT', 'RIGHT'])),
  start_side: dispensable(z.enum(['LEFT', 'RIGHT'])),
  commit_id: dispensable(sha),
  original_commit_id: dispensable(sha),
  in_reply_to_id: dispensable(id),
  diff_hunk: dispensable(outsideText),
});

export const review = z.object({
  id,
  html_url: outsideText,
  user,
  body: text,
  state: z.string().toLowerCase(),
  commit_id: dispensable(sha),
  submitted_at: dispensable(time),
});

export const checkRun = z.object({
  id,
  name: outsideText,
  status: outsideText,
  conclusion: outsideText.nullish(),
  html_url: dispensable(outsideText),
  details_url: dispensable(outsideText),
  app: z.object({ id }).nullish(),
  check_suite: z.object({ id }).nullish(),
});

export const commitStatus = z.object({
  id,
  context: outsideText,
  state: outsideText,
  target_url: dispensable(outsideText),
});

/** A page that is stored with its ETag may hold only the first three. */
export const workflowRun = z.object({
  check_suite_id: id.nullish(),
  workflow_id: id,
  event: outsideText,
  id: dispensable(id),
  name: dispensable(outsideText),
  status: dispensable(outsideText),
  conclusion: dispensable(outsideText),
  html_url: dispensable(outsideText),
});

/** Unless GitHub says that it is private, so that strangers' text is withheld when in doubt. */
export function isPublic(home: Repository | undefined): boolean {
  return home?.private !== true;
}

export type Repository = z.output<typeof repository>;
export type Issue = z.output<typeof issue>;
export type PullRequest = z.output<typeof pullRequest>;
export type InlineComment = z.output<typeof inlineComment>;
export type WorkflowRun = z.output<typeof workflowRun>;
export type CheckRun = z.output<typeof checkRun>;
export type CommitStatus = z.output<typeof commitStatus>;
