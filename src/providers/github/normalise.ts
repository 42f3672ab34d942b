import type { z } from 'zod';
import type { Fields, Observation, ObservedComment, ObservedReview, Verdict, Writer } from '../artifact.js';
import type { Member } from '../container.js';
import { statusIdOf, unstamp } from '../stamp.js';
import { codePlaceOf } from './code-place.js';
import type * as shapes from './shapes.js';

/** A pull request's own ID differs from that of its issue, which is all that a comment's webhook has. */
export function artifactId(repoId: string, number: number): string {
  return `${repoId}/${number}`;
}

type Said = Pick<shapes.Issue, 'user' | 'body'>;

export function writerOf({ user, body }: Said): Writer {
  return { id: user.id, isBot: user.isBot, marker: unstamp(body).marker, statusId: statusIdOf(body) };
}

function saidBy(said: Said): Pick<ObservedComment, 'author' | 'body' | 'by'> {
  return { author: said.user.login, body: unstamp(said.body).body, by: writerOf(said) };
}

export function openerOf(artifact: Said): Observation['opener'] {
  return { author: artifact.user.login, by: writerOf(artifact) };
}

/** A fork that has been deleted leaves the head with no repository. */
export function forkerOf(
  repoId: string | null,
  pull: Said & Partial<Pick<shapes.PullRequest, 'head'>>,
): Observation['forkedBy'] {
  return pull.head?.repo?.id === repoId ? undefined : openerOf(pull);
}

export function fieldsOf(repo: string, artifact: shapes.Issue | shapes.PullRequest): Partial<Fields> {
  const { number, html_url: url, title, state } = artifact;
  const { body } = unstamp(artifact.body);
  const labels = artifact.labels?.map(({ id, name }) => ({ id: id ?? name, name }));
  const shared = { address: { repo, number, url }, title, body, labels, state: state && { state } };
  if (!('head' in artifact)) return shared;
  const isMerged = artifact.merged === true || Boolean(artifact.merged_at);
  const { head, base, draft } = artifact;
  return { ...shared, head: head.sha, base: base?.ref, draft, ...(isMerged && { state: { state: 'merged' } }) };
}

export function timesOf(artifact: shapes.Issue): Pick<Observation, 'at' | 'openedAt' | 'closedAt'> {
  return { at: artifact.updated_at, openedAt: artifact.created_at, closedAt: artifact.closed_at };
}

export function memberOf(repo: shapes.Repository, artifact: shapes.Issue | shapes.PullRequest): Member {
  const { number, html_url: url, title, created_at, updated_at, node_id, state } = artifact;
  return {
    artifactId: artifactId(repo.id, number),
    address: { repo: repo.full_name, number, url },
    title,
    description: { id: String(number), url, ...saidBy(artifact), at: created_at ?? updated_at },
    nodeId: node_id ?? undefined,
    isOpen: state === 'open',
    branch: 'head' in artifact && artifact.head.repo?.id === repo.id ? artifact.head.ref : undefined,
  };
}

export function commentOf(comment: z.output<typeof shapes.comment>): ObservedComment {
  return { id: comment.id, url: comment.html_url, ...saidBy(comment), at: comment.created_at };
}

/** The two kinds of comment are numbered apart, so their IDs can collide. */
export function inlineCommentOf(comment: shapes.InlineComment): ObservedComment {
  const { id, in_reply_to_id } = comment;
  const replyTo = in_reply_to_id && `inline/${in_reply_to_id}`;
  return { ...commentOf(comment), id: `inline/${id}`, replyTo, ...codePlaceOf(comment) };
}

const verdicts: Verdict[] = ['approved', 'changes_requested', 'commented', 'dismissed'];

/** None for a pending review, which is not yet public, or for the empty one that GitHub wraps inline comments in. */
export function reviewsOf(review: z.output<typeof shapes.review>): ObservedReview[] {
  const verdict = verdicts.find((known) => known === review.state);
  const said = saidBy(review);
  if (!verdict || (verdict === 'commented' && said.body.trim() === '')) return [];
  return [
    { id: review.id, url: review.html_url, ...said, commit: review.commit_id, verdict, at: review.submitted_at ?? 0 },
  ];
}
