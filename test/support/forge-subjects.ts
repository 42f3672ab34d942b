import { randomUUID } from 'node:crypto';
import type { SubscriptionRequest } from '../../src/client/index.js';
import type { NewPullRequest } from '../../src/stand-ins/github/pull-actions.js';
import type { NewRepository } from '../../src/stand-ins/github/repository-actions.js';
import type { ArtifactView, GitHubStandIn, Webhook } from '../../src/stand-ins/github/stand-in.js';
import type { Issue, Webhook as LinearWebhook } from '../../src/stand-ins/linear/stand-in.js';
import type { Notification } from '../../src/subscriptions/notification.js';

export type AnyWebhook = Webhook | LinearWebhook;
export type Subject = ArtifactView | Issue | SubscriptionRequest;

export const inline = (body: string, line = 7) => ({ path: 'src/a.ts', line, body });
export const failing = (name: string) => ({ name, conclusion: 'failure' as const });
export const uniqueName = () => `repo-${randomUUID().slice(0, 8)}`;

/** Each in a private repository of its own. */
export function githubSubjects(github: GitHubStandIn) {
  const newRepo = (fields?: NewRepository) =>
    github.createRepository({ name: uniqueName(), private: true, ...fields }).fullName;
  return {
    newRepo,
    newPull: (fields?: NewPullRequest, repo = newRepo()) => github.openPullRequest(repo, fields).pullRequest,
    newIssue: (repo = newRepo()) => github.openIssue(repo).issue,
  };
}

export function requestFor(subject: Subject): SubscriptionRequest {
  if ('provider' in subject) return subject;
  if ('team' in subject) return { provider: 'linear', repo: subject.team.key, kind: 'issue', number: subject.number };
  return { provider: 'github', repo: subject.repo, kind: subject.kind, number: subject.number };
}

export const allIn = (repo: string, kind: SubscriptionRequest['kind']) =>
  ({ provider: 'github', scope: 'container', repo, kind }) as const;

export const allInProject = ({ id }: { id: string }) =>
  ({ provider: 'linear', scope: 'container', repo: 'ENG', kind: 'issue', project: id }) as const;

/** A notification in a few words, such as `review approved Good.` or `update title=New`. */
export function gist({ change, number, state, stateName, gone, comment, checks, update = {} }: Notification): string {
  if (change === 'opened') return `opened ${number}`;
  const failed = checks?.checks.filter((check) => check.state === 'failure').map(({ name }) => name) ?? [];
  const updated = Object.entries(update).map(([field, value]) => `${field}=${String(value)}`);
  const words = [change, state, stateName, gone, comment?.body, checks?.state, ...failed, ...updated.sort()];
  return words.filter(Boolean).join(' ');
}
