// Finds the mentions and labels that may ask for work. Whether their authors may is for the origin to say.
import { z } from 'zod';
import { mentionedHandles } from '../../platform/shared/mentions.js';
import { outsideText } from '../../platform/fields.js';
import type { Config } from '../../platform/settings/config.js';
import { asTyped, inlineCode, paragraphs } from '../../platform/text.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { OriginEvent } from '../origin-event.js';
import { unstamp } from '../stamp.js';
import * as shapes from './shapes.js';
import { artifactId } from './normalise.js';

export interface TriggerSettings {
  triggers: Config['github']['triggers'];
  triggerLabel: string;
  /** Undefined while it is not known. Any mention is then passed on. */
  slug(): string | undefined;
}

type Said = Pick<OriginEvent['prompt'], 'key' | 'text' | 'commentId' | 'nodeId'> & {
  by: shapes.Issue['user'];
  at: number;
  /** The first comment of its inline thread. */
  rootId?: string;
};

const withNode = { node_id: outsideText };
const payload = z.object({
  repository: shapes.repository,
  issue: shapes.issue.optional(),
  pull_request: shapes.issue.optional(),
  comment: shapes.comment
    .extend({ ...withNode, in_reply_to_id: shapes.dispensable(shapes.id), path: z.string().optional() })
    .optional(),
  review: shapes.review.extend(withNode).optional(),
  label: z.object({ name: outsideText }).nullish(),
  sender: shapes.user,
  changes: z.object({ old_issue: z.unknown().optional() }).nullish(),
});
type Payload = z.output<typeof payload>;

/** Where a mention can be, by event and action. An edit is in none of them. */
const textsOf: Record<string, (body: Glance) => unknown[]> = {
  'issues.opened': ({ issue }) => [issue?.title, issue?.body],
  'pull_request.opened': ({ pull_request }) => [pull_request?.title, pull_request?.body],
  'issue_comment.created': ({ comment }) => [comment?.body],
  'pull_request_review_comment.created': ({ comment }) => [comment?.body],
  'pull_request_review.submitted': ({ review }) => [review?.body],
};
const labelled = ['issues.labeled', 'pull_request.labeled'];

/** A payload as it is glanced at, unchecked. Nearly every webhook is ruled out by that. */
type Glance = Partial<
  Record<'issue' | 'pull_request' | 'comment' | 'review' | 'label', Record<string, unknown> | null>
>;

export function mayTrigger(name: string, { triggers }: Pick<TriggerSettings, 'triggers'>): boolean {
  return labelled.includes(name)
    ? triggers.includes('label')
    : Object.hasOwn(textsOf, name) && triggers.includes('mentions');
}

export function findTrigger(name: string, body: unknown, settings: TriggerSettings): OriginEvent | undefined {
  if (!mayTrigger(name, settings)) return undefined;
  const glance = body as Glance;
  const isLabel = labelled.includes(name);
  const isWanted = isLabel
    ? asTyped(String(glance.label?.name)) === settings.triggerLabel
    : textsOf[name]?.(glance).some((text) => typeof text === 'string' && mayMention(text, settings));
  const read = isWanted ? payload.safeParse(body).data : undefined;
  const on = read?.issue ?? read?.pull_request;
  if (!read || !on) return undefined;

  const said = isLabel ? labelOn(on, read) : (commentIn(read) ?? opening(on, read));
  // An agent can write through a person's login, with Doorsill's stamp.
  if (!said || said.by.isBot || !said.by.id || (!isLabel && unstamp(said.text).marker)) return undefined;
  return eventOf(read, on, said, isLabel);
}

function mayMention(text: string, settings: TriggerSettings): boolean {
  if (!text.includes('@')) return false;
  const slug = settings.slug();
  if (slug && !text.toLowerCase().includes(`@${slug}`)) return false;
  return mentionedHandles(text).some((name) => name === (slug ?? name));
}

function commentIn({ comment, review }: Payload): Said | undefined {
  if (comment) {
    const id = comment.path === undefined ? comment.id : `inline/${comment.id}`;
    const rootId = comment.path === undefined ? undefined : (comment.in_reply_to_id ?? comment.id);
    return {
      key: id,
      commentId: id,
      nodeId: comment.node_id,
      text: comment.body,
      by: comment.user,
      at: comment.created_at,
      rootId,
    };
  }
  if (!review?.submitted_at) return undefined;
  const id = `review/${review.id}`;
  return {
    key: id,
    commentId: id,
    nodeId: review.node_id,
    text: review.body,
    by: review.user,
    at: review.submitted_at,
  };
}

/** A transfer opens an issue anew, in words that were not meant for this repository. */
function opening(on: shapes.Issue, { sender, changes, review }: Payload): Said | undefined {
  if (review || changes?.old_issue || sender.id !== on.user.id) return undefined;
  const text = paragraphs(on.title, on.body);
  return { key: 'opened', commentId: null, nodeId: on.node_id, text, by: on.user, at: on.created_at ?? on.updated_at };
}

/** A label that is set as the issue is opened is one request with any mention in it, so they share a key. */
function labelOn(on: shapes.Issue, { sender, label }: Payload): Said {
  const isOpening = sender.id === on.user.id && on.updated_at - (on.created_at ?? 0) <= 2000;
  const text = `I added the label ${inlineCode(label?.name ?? '')}, to ask you to work on this.`;
  return {
    key: isOpening ? 'opened' : `label/${on.updated_at}`,
    commentId: null,
    nodeId: on.node_id,
    text,
    by: sender,
    at: on.updated_at,
  };
}

const stopForm = /^@[\w-]+(?:\[bot\])?[\s,:]+stop[.!]?$/i;

/** A thread is one origin, so that it gets one answer however many of its comments a turn holds. */
function eventOf(
  read: Payload,
  on: shapes.Issue,
  { by, at, rootId, key, ...said }: Said,
  isLabel: boolean,
): OriginEvent {
  const { id: repoId, full_name: repo } = read.repository;
  const { number, html_url: url } = on;
  const id = artifactId(repoId, number);
  const isPublic = shapes.isPublic(read.repository);
  const isPullRequest = Boolean(read.pull_request ?? on.pull_request);
  const writtenAt = new Date(at).toISOString();
  const isStop = said.commentId !== null && stopForm.test(said.text.trim());
  return {
    provider: 'github',
    sessionId: ['github', repoId, number, rootId].filter(Boolean).join('-'),
    sessionBeganAt: writtenAt,
    creatorId: by.id ?? null,
    // Its title may be a stranger's, and is known once that has been checked.
    issue: { id, identifier: artifactName('github', { repo, number }), title: null, url, provider: 'github' },
    thread: { rootId, on: { repo, number, isPullRequest }, isPublic },
    repository: { id: repoId, name: repo },
    prompt: {
      ...said,
      key: `github/${id}/${key}`,
      role: isLabel ? 'delegation' : isStop ? 'stop' : 'follow-up',
      ...(read.review &&
        !read.comment && {
          context: `This is the body of a review, with the verdict ${inlineCode(read.review.state)}.`,
        }),
      author: by.login,
      authorId: by.id ?? null,
      writtenAt,
    },
  };
}
