// Finds what a rule is for, and says what the rules make of an issue.

import { findPlacedIssue } from '../conversations/issues.js';
import { readTopicWork } from '../conversations/topic-work.js';
import type { TopicWork } from '../conversations/topic.js';
import { getTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { configured, type Forges } from '../providers/forges.js';
import type { Issue } from '../providers/origin-event.js';
import { codeProvider, trackerName, trackerProvider } from '../providers/provider.js';
import { parseReference } from '../providers/reference.js';
import type { RoutingFacts, RuleKind } from '../providers/tracker.js';
import { findTopicOfPullRequest } from '../subscriptions/pull-requests.js';
import { artifactName } from '../subscriptions/subscription.js';
import { resolveResponder } from './place.js';
import { type AskedIn, reposForRepository, workByRules } from './rule.js';
import { listRules } from './rules.js';

export interface Explanation extends TopicWork {
  placed: boolean;
  agent: string;
  reason: string;
  topicId?: string;
}

export async function findRuleSubject(
  forges: Forges,
  kind: RuleKind,
  given: string,
): Promise<{ name: string; ids: string[] }> {
  configured(forges.readers, kind === 'repository' ? codeProvider : trackerProvider);
  if (kind !== 'repository') return forges.tracker.findRuleSubject(kind, given);
  const reference = parseReference(given);
  if (reference?.provider !== codeProvider || reference.number) throw new Refusal('invalid', 'name: Give owner/name.');
  const { id, repo } = await configured(forges.open, codeProvider)
    .writer.locatePlace(reference.repo)
    .catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.kind, error.message.replace(/^repo:/, 'name:')) : error;
    });
  return { name: repo, ids: [id] };
}

export async function explainRoute(db: Queryable, forges: Forges, given: string): Promise<Explanation> {
  const { provider = trackerProvider, repo = '', number } = parseReference(given) ?? {};
  const name = number ? artifactName(provider, { repo, number }) : given;
  const known = await explainPlaced(db, name);
  if (known) return known;

  const { issue, facts, repository } =
    provider === codeProvider && number
      ? await readAtCodeHost(forges, repo, number)
      : await readAtTracker(forges, name);
  const ownerId = await findTopicOfPullRequest(db, issue.id);
  if (ownerId) {
    const { agent, name: topic } = await getTopic(db, ownerId);
    const reason = `It is the work of the topic ${topic}.`;
    return { placed: true, agent, reason, topicId: ownerId, ...(await readTopicWork(db, ownerId)) };
  }
  // It may have been placed under an earlier name.
  const moved = await explainPlaced(db, issue.id);
  if (moved) return moved;

  const { agent, reason } = await resolveResponder(db, issue, { facts });
  const rules = await listRules(db);
  const { repos, profile } = {
    ...workByRules(rules, facts),
    ...(repository && { repos: reposForRepository(rules, repository) }),
  };
  return {
    placed: false,
    agent,
    reason,
    repos: repos?.value ?? [],
    reposReason: repos?.reason ?? null,
    profile: profile?.value ?? null,
    profileReason: profile?.reason ?? null,
  };
}

async function explainPlaced(db: Queryable, name: string): Promise<Explanation | undefined> {
  const placed = await findPlacedIssue(db, name);
  return placed && { placed: true, ...placed, ...(await readTopicWork(db, placed.topicId)) };
}

interface Unplaced {
  issue: Pick<Issue, 'id' | 'provider'>;
  facts: RoutingFacts;
  repository?: AskedIn;
}

async function readAtTracker({ readers, tracker }: Forges, name: string): Promise<Unplaced> {
  configured(readers, trackerProvider);
  const { issueId, facts } = await tracker.readRoutingFacts(name).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal('not-found', `${trackerName} shows the app no issue ${name}.`) : error;
  });
  return { issue: { id: issueId }, facts };
}

async function readAtCodeHost({ readers }: Forges, named: string, number: number): Promise<Unplaced> {
  const wanted = { provider: codeProvider, scope: 'artifact', repo: named, number } as const;
  const { artifactId, repoId, repo, kind } = await configured(readers, codeProvider).locate(wanted);
  const id = repoId ?? '';
  return {
    issue: { id: artifactId, provider: codeProvider },
    facts: { repository: [id] },
    repository: { id, name: repo, pullRequest: kind === 'pull_request' },
  };
}
