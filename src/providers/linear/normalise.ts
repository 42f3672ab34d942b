import { paragraphs } from '../../platform/text.js';
import type { Address, Fields, ObservedComment } from '../artifact.js';
import type { Member } from '../container.js';
import { unstamp } from '../stamp.js';
import { authorOf, contextOf, isPlaceholder } from './comment-context.js';
import type { Comment, Issue, IssueAddress, IssueContent } from './shapes.js';

export const finishedTypes = ['completed', 'canceled', 'duplicate'];

export function addressOf({ team, number, url }: IssueAddress): Address {
  return { repo: team.key, number, url };
}

/** What could not be read is left out, so that the snapshot keeps what it knew. */
export function fieldsOf(
  issue: IssueContent,
  address: IssueAddress | undefined,
  isRemoved = Boolean(issue.archivedAt || issue.trashed),
): Partial<Fields> {
  const { title, description, labels, state } = issue;
  const shared = {
    address: address && addressOf(address),
    title: title ?? undefined,
    body: description === null ? undefined : unstamp(description).body,
    labels: labels ?? undefined,
    team: address && { id: address.team.id, name: address.team.name ?? address.team.key },
  };
  if (isRemoved) return { ...shared, state: { state: 'closed', gone: 'removed' } };
  if (!state) return shared;
  const workflowState = { id: state.id, name: state.name };
  return { ...shared, state: { state: finishedTypes.includes(state.type) ? 'closed' : 'open', workflowState } };
}

/** What Doorsill creates has the ID of its write, so each ID is a marker. */
export function memberOf(issue: Issue, creator = issue.creator): Member {
  const { id, url, title, description, updatedAt: at } = issue;
  const said = {
    author: creator?.name ?? 'unknown',
    body: unstamp(description ?? '').body,
    by: { id: creator?.id ?? undefined, marker: id },
  };
  return { artifactId: id, address: addressOf(issue), title, description: { id, url, ...said, at } };
}

/** None for the placeholder that heads a session's thread. */
export function commentsOf(comment: Comment, url: string, actor?: Comment['user']): ObservedComment[] {
  const { id, createdAt, botActor, externalUser } = comment;
  if (!comment.user && isPlaceholder(comment.body)) return [];
  const user = comment.user ?? actor;
  const by = { id: user?.id ?? undefined, isBot: Boolean(botActor) && !externalUser, marker: id };
  const author = authorOf(comment) ?? user?.name ?? 'unknown';
  return [{ id, url, author, body: paragraphs(contextOf(comment), unstamp(comment.body).body), at: createdAt, by }];
}
