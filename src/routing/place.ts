import { getAgent, managerOf, selectSupervisor } from '../accounts/agents.js';
import { channelIdOf } from '../accounts/channels.js';
import { claimTopic, lockIssue } from '../conversations/issues.js';
import { postAsDoorsill, postNotice } from '../conversations/notices.js';
import { readTopicWork, setTopicWork } from '../conversations/topic-work.js';
import { getTopic, holdTopic, selectTopic, type ServedTopic, unusedTopicName } from '../conversations/topics.js';
import { setVisit } from '../conversations/visits.js';
import { type Queryable, type Transaction } from '../platform/postgres/database.js';
import { anyRow, known, type Statement, together } from '../platform/postgres/statement.js';
import { type Issue, type OriginEvent, originName, providerOf } from '../providers/origin-event.js';
import { trackerName, trackerProvider } from '../providers/provider.js';
import { lockOrigin, setOriginTopic } from '../status/origins.js';
import { acknowledgement, topicLink } from '../status/update.js';
import { markSentAfterAll, queueUpdates, type UpdateState } from '../status/updates.js';
import { selectOwnerId } from '../subscriptions/ownership.js';
import { findTopicOfPullRequest } from '../subscriptions/pull-requests.js';
import { chooseResponder, type Responder } from './responder.js';
import { reposForRepository, type RoutingLookup, workByRules } from './rule.js';
import { listRules } from './rules.js';

export interface Arrival {
  /** What has become of the origin's acknowledgement. */
  acknowledged: UpdateState;
  /** Present if the issue had to be read for routing rules. */
  lookup?: RoutingLookup;
}

/** Locks the origin's topic, after giving it one if it has none. `isFirst`: nothing had come for its issue before. */
export async function placeOrigin(
  tx: Transaction,
  event: OriginEvent,
  { acknowledged, lookup }: Arrival,
): Promise<{ topic: ServedTopic; isFirst: boolean }> {
  const issueTopicId = event.issue && (await lockIssue(tx, event.issue, event.prompt.writtenAt));
  const originTopicId = await lockOrigin(tx, event);
  // A mention on a topic's own pull request joins work that has its repositories and its branch already.
  const ownerId = event.repository && event.issue ? await findTopicOfPullRequest(tx, event.issue.id) : undefined;
  const knownId = ownerId ?? originTopicId ?? issueTopicId;
  if (knownId) await holdTopic(tx, knownId);
  const topicId = knownId ?? (await placeIssue(tx, event, lookup));
  const { topic } = await together(tx, {
    topic: selectTopic(topicId),
    placed: originTopicId === topicId ? known(undefined) : setOriginTopic(event.sessionId, topicId),
    greeted: queueUpdates(originTopicId ? [] : [event.sessionId], [
      { update: acknowledgement, state: acknowledged },
      { update: topicLink },
    ]),
    // One that is queued just now has its state already.
    amended: acknowledged === 'sent' ? markSentAfterAll(event.sessionId, acknowledgement.cause) : known(undefined),
  });
  if (event.repository && topic.id !== ownerId) await placeInRepository(tx, topic, event);
  if (!originTopicId && lookup && topic.id !== ownerId) await applyWorkRules(tx, topic, lookup);
  return { topic, isFirst: Boolean(event.issue) && !knownId };
}

/** Whether rules could decide anything for the prompt's issue, which is the only time that the tracker is read for it. */
export function selectNeedsRouting({ issue, sessionId, repository }: OriginEvent): Statement<boolean> {
  if (!issue || repository) return known(false);
  return anyRow(
    `SELECT FROM routing_rules
     WHERE ((repos IS NOT NULL OR profile IS NOT NULL) AND NOT EXISTS (SELECT FROM origins WHERE id = $3 AND topic_id IS NOT NULL))
       OR (NOT EXISTS (SELECT FROM issues WHERE id = $1 AND topic_id IS NOT NULL)
         AND NOT EXISTS (SELECT FROM forge_authored_artifacts WHERE provider = $2 AND artifact_id = $1))`,
    [issue.id, trackerProvider, sessionId],
  );
}

/** Each new origin gives the rules another chance at what is still open. Work that has begun keeps its repositories. */
async function applyWorkRules(tx: Transaction, topic: ServedTopic, lookup: RoutingLookup): Promise<void> {
  const [rules, known] = [await listRules(tx), await readTopicWork(tx, topic.id)];
  const [needsRepos, needsProfile] = [
    known.reposReason === null && known.repos.length === 0,
    known.profileReason === null,
  ];
  if ('facts' in lookup) {
    const { repos, profile } = workByRules(rules, lookup.facts);
    return setTopicWork(tx, topic.id, { ...(needsRepos && { repos }), ...(needsProfile && { profile }) });
  }
  if (!rules.some(({ repos, profile }) => (repos && needsRepos) || (profile && needsProfile))) return;
  const text = `${trackerName} could not be read in time, so no rule for repositories or a profile was tried. A person can set them.`;
  await postNotice(tx, topic, `unruled/${topic.id}`, text);
}

/** Work that began at the code host is done in that repository, and on that pull request if it is one. */
async function placeInRepository(
  tx: Transaction,
  topic: ServedTopic,
  { repository, prompt }: OriginEvent,
): Promise<void> {
  // A stop is not read in full, so it says nothing of the pull request.
  if (!repository || prompt.role === 'stop') return;
  const { id, name, pullRequest } = repository;
  await setVisit(tx, topic.id, pullRequest && { ...pullRequest, repoId: id, repo: name });
  const known = await readTopicWork(tx, topic.id);
  if (known.reposReason !== null) return;
  await setTopicWork(tx, topic.id, { repos: reposForRepository(await listRules(tx), repository) });
}

/** The topic that it returns is locked. */
async function placeIssue(tx: Transaction, event: OriginEvent, lookup: RoutingLookup | undefined): Promise<string> {
  const { agent, channel, reason, isGuess } = await resolveResponder(tx, event.issue, lookup);
  const place = { agent, channel, name: originName(event) };
  let topicId = await claimTopic(tx, place, event.issue?.id, reason);
  // A team's key can be given to another team, so two issues can have had one identifier.
  while (!topicId) {
    const name = await unusedTopicName(tx, await channelIdOf(tx, agent, channel), place.name);
    topicId = await claimTopic(tx, { ...place, name }, event.issue?.id, reason);
  }
  if (isGuess && event.issue) {
    const text = `${trackerName} could not be read in time, so no routing rule was tried. If this belongs to a Manager, hand it off.`;
    await postAsDoorsill(tx, await getTopic(tx, topicId), { clientRequestId: `unrouted/${topicId}`, text });
  }
  return topicId;
}

export async function resolveResponder(
  db: Queryable,
  issue: Pick<Issue, 'id' | 'provider'> | null,
  lookup?: RoutingLookup,
): Promise<Responder> {
  const { ownerId, supervisor } = await together(db, {
    ownerId: issue ? selectOwnerId({ provider: providerOf(issue), artifactId: issue.id }) : known(undefined),
    supervisor: selectSupervisor,
  });
  const owner = ownerId ? await getAgent(db, ownerId) : undefined;
  const candidates = {
    owner: owner && { handle: owner.handle, manager: (await managerOf(db, owner)).handle },
    rules: lookup ? await listRules(db) : [],
    supervisor: supervisor?.handle,
  };
  return chooseResponder(candidates, lookup);
}
