import type { Address, Fields, ObservedComment } from '../domain/forge/artifact.js';
import type { Member } from '../domain/forge/container.js';
import type { Comment, Issue } from './shapes.js';

const finishedTypes = ['completed', 'canceled', 'duplicate'];

export function addressOf({ team, number, url }: Issue): Address {
  return { repo: team.key, number, url };
}

export function fieldsOf(issue: Issue, isRemoved = Boolean(issue.archivedAt || issue.trashed)): Partial<Fields> {
  const { title, description, labels, team, state } = issue;
  const shared = {
    address: addressOf(issue),
    title,
    body: description,
    labels: labels ?? undefined,
    team: { id: team.id, name: team.name ?? team.key },
  };
  if (isRemoved) return { ...shared, state: { state: 'closed', gone: 'removed' } };
  if (!state) return shared;
  const workflowState = { id: state.id, name: state.name };
  return { ...shared, state: { state: finishedTypes.includes(state.type) ? 'closed' : 'open', workflowState } };
}

export function memberOf(issue: Issue, creator = issue.creator?.name): Member {
  const { id, url, title, description, updatedAt } = issue;
  const author = creator ?? 'unknown';
  return {
    artifactId: id,
    address: addressOf(issue),
    title,
    description: { id, url, author, body: description },
    at: updatedAt,
  };
}

/** None for the placeholder that heads a session's thread. */
export function commentsOf(comment: Comment, url: string, actor?: string | null): ObservedComment[] {
  const { id, body, createdAt, user, botActor } = comment;
  if (comment.isArtificialAgentSessionRoot) return [];
  return [{ id, url, author: user?.name ?? botActor?.name ?? actor ?? 'unknown', body, at: createdAt }];
}
