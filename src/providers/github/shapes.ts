// GitHub's objects, as far as webhooks and REST agree on them. Both are read through these, so neither can differ.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';

/** IDs can pass 2^53, so they are kept as text. */
export const id = z.union([z.number(), z.bigint()]).transform(String);
export const sha = z.string().regex(/^\w{1,64}$/);
const repoName = z.string().regex(/^[\w.-]{1,100}\/(?!\.\.?$)[\w.-]{1,100}$/, 'must be owner/name');
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const text = outsideText.nullish().transform((value) => value ?? '');
export const user = z
  .object({ login: outsideText, id: id.optional(), type: z.string().optional() })
  .nullish()
  .transform((user) => ({ login: user?.login ?? 'ghost', id: user?.id, isBot: user?.type === 'Bot' }));

export const app = z.object({ slug: z.string() });
export const installation = z.object({ id: z.number() });
export const repository = z.object({
  id,
  full_name: repoName,
  private: z.boolean().optional(),
  default_branch: outsideText.optional(),
});
export const account = z.object({ id });

export const issue = z.object({
  node_id: outsideText.nullish(),
  number: z.int32().positive(),
  html_url: outsideText,
  title: outsideText,
  body: text,
  user,
  state: z.enum(['open', 'closed']).optional(),
  labels: z.array(z.object({ id: id.optional(), name: outsideText })).optional(),
  created_at: time.optional(),
  updated_at: time,
  /** Present when the issue is a pull request's other half. */
  pull_request: z.object({}).nullish(),
  repository_url: z.string().optional(),
});

export const pullRequest = issue.extend({
  head: z.object({ sha, ref: outsideText.optional(), repo: z.object({ id }).nullish().catch(null) }),
  base: z.object({ ref: outsideText, repo: repository.nullish().catch(null) }).optional(),
  draft: z.boolean().optional(),
  merged: z.boolean().nullish(),
  merged_at: z.string().nullish(),
  mergeable: z.boolean().nullish(),
});

export const comment = z.object({ id, html_url: outsideText, user, body: text, created_at: time });

export const inlineComment = comment.extend({
  path: outsideText,
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  diff_hunk: text,
});

export const review = z.object({
  id,
  html_url: outsideText,
  user,
  body: text,
  state: z.string().toLowerCase(),
  submitted_at: time.nullish(),
});

export const checkRun = z.object({
  id,
  name: outsideText,
  status: outsideText,
  conclusion: outsideText.nullish(),
  html_url: outsideText.nullish(),
  details_url: outsideText.nullish(),
  app: z.object({ id }).nullish(),
  check_suite: z.object({ id }).nullish(),
});

export const commitStatus = z.object({
  id,
  context: outsideText,
  state: outsideText,
  target_url: outsideText.nullish(),
});
export const workflowRun = z.object({ check_suite_id: id.nullish(), workflow_id: id, event: outsideText });

export type Repository = z.output<typeof repository>;
export type Issue = z.output<typeof issue>;
export type PullRequest = z.output<typeof pullRequest>;
export type CheckRun = z.output<typeof checkRun>;
export type CommitStatus = z.output<typeof commitStatus>;
