import type { z } from 'zod';
import type { Fields, ObservedComment, ObservedReview, Verdict } from '../domain/forge/artifact.js';
import type { Member } from '../domain/forge/container.js';
import type * as shapes from './shapes.js';

/** A pull request's own ID differs from that of its issue, which is all that a comment's webhook has. */
export function artifactId(repoId: string, number: number): string {
  return `${repoId}/${number}`;
}

export function fieldsOf(repo: string, artifact: shapes.Issue | shapes.PullRequest): Partial<Fields> {
  const { number, html_url: url, title, body, state } = artifact;
  const labels = artifact.labels?.map(({ id, name }) => ({ id: id ?? name, name }));
  const shared = { address: { repo, number, url }, title, body, labels, state: state && { state } };
  if (!('head' in artifact)) return shared;
  const isMerged = artifact.merged === true || Boolean(artifact.merged_at);
  const { head, base, draft } = artifact;
  return { ...shared, head: head.sha, base: base?.ref, draft, ...(isMerged && { state: { state: 'merged' } }) };
}

export function memberOf(repo: { id: string; full_name: string }, artifact: shapes.Issue): Member {
  const { number, html_url: url, title, body, user, created_at, updated_at } = artifact;
  return {
    artifactId: artifactId(repo.id, number),
    address: { repo: repo.full_name, number, url },
    title,
    description: { id: String(number), url, author: user, body },
    at: created_at ?? updated_at,
  };
}

export function commentOf({ id, html_url, user, body, created_at }: z.output<typeof shapes.comment>): ObservedComment {
  return { id, url: html_url, author: user, body, at: created_at };
}

/** The two kinds of comment are numbered apart, so their IDs can collide. */
export function inlineCommentOf(comment: z.output<typeof shapes.inlineComment>): ObservedComment {
  const { id, path, line, original_line, diff_hunk } = comment;
  // The hunk ends at the line in question, and can be a whole file.
  const diffHunk = diff_hunk.split('\n').slice(-12).join('\n') || undefined;
  return { ...commentOf(comment), id: `inline/${id}`, path, line: line ?? original_line ?? undefined, diffHunk };
}

const verdicts: Verdict[] = ['approved', 'changes_requested', 'commented', 'dismissed'];

/** None for a pending review, which is not yet public, or for the empty one that GitHub wraps inline comments in. */
export function reviewsOf({
  id,
  html_url,
  user,
  body,
  state,
  submitted_at,
}: z.output<typeof shapes.review>): ObservedReview[] {
  const verdict = verdicts.find((known) => known === state);
  if (!verdict || (verdict === 'commented' && body.trim() === '')) return [];
  return [{ id, url: html_url, author: user, body, verdict, at: submitted_at ?? 0 }];
}
