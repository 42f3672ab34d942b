import type { Address, Fields, ObservedComment } from '../artifact.js';
import type { Member } from '../container.js';
import { unstamp } from '../stamp.js';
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
    body: unstamp(description).body,
    labels: labels ?? undefined,
    team: { id: team.id, name: team.name ?? team.key },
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
    body: unstamp(description).body,
    by: { id: creator?.id ?? undefined, marker: id },
  };
  return { artifactId: id, address: addressOf(issue), title, description: { id, url, ...said, at } };
}

/** None for the placeholder that heads a session's thread. */
export function commentsOf(comment: Comment, url: string, actor?: Comment['user']): ObservedComment[] {
  const { id, body, createdAt, botActor } = comment;
  if (comment.isArtificialAgentSessionRoot) return [];
  const user = comment.user ?? actor;
  const by = { id: user?.id ?? undefined, isBot: Boolean(botActor), marker: id };
  return [{ id, url, author: botActor?.name ?? user?.name ?? 'unknown', body: unstamp(body).body, at: createdAt, by }];
}
