import { systemAccounts } from '../../accounts/account.js';
import { Refusal } from '../../platform/failures.js';
import { matchingRule, type RoutingLookup } from '../../domain/routing.js';
import { type SessionEvent, sessionName } from '../../domain/session/event.js';
import { acknowledgement, topicLink } from '../../domain/session/updates.js';
import { findSupervisor, getAgent, managerOf, namedAgent } from '../../accounts/agents.js';
import { addMember, findRoutingChannelId } from '../../accounts/channels.js';
import type { Queryable, Transaction } from '../../platform/postgres/database.js';
import { postMessage } from '../messages.js';
import { findOwnerId } from '../../subscriptions/ownership.js';
import { listRules } from '../../routing/rules.js';
import { getOrCreateTopic, lockTopic, type ServedTopic, unusedTopicName } from '../../conversations/topics.js';
import { addRoutingReason, findIssueOfTopic, setIssueTopic } from '../../conversations/issues.js';
import { lockSession, setSessionTopic } from './sessions.js';
import { queueSessionUpdate, type UpdateState } from './updates.js';

export interface Arrival {
  /** What has become of the session's first thought. */
  thought: UpdateState;
  /** Present if the issue had to be read for routing rules. */
  lookup?: RoutingLookup;
}

/** Locks the session's topic, after giving it one if it has none. */
export async function placeSession(
  tx: Transaction,
  event: SessionEvent,
  { thought, lookup }: Arrival,
): Promise<ServedTopic> {
  const { sessionTopicId, issueTopicId } = await lockSession(tx, event);
  const topic = await lockTopic(tx, sessionTopicId ?? issueTopicId ?? (await placeIssue(tx, event, lookup)));
  if (!sessionTopicId) {
    await setSessionTopic(tx, event.sessionId, topic.id);
    await queueSessionUpdate(tx, [event.sessionId], acknowledgement, thought);
    await queueSessionUpdate(tx, [event.sessionId], topicLink);
  }
  return topic;
}

/** Whether rules could decide where the issue goes, which is the only time that Linear is read for it. */
export async function needsRouting(db: Queryable, issueId: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM routing_rules
     WHERE NOT EXISTS (SELECT FROM linear_issues WHERE id = $1 AND topic_id IS NOT NULL)
       AND NOT EXISTS (SELECT FROM forge_authored_artifacts WHERE provider = 'linear' AND artifact_id = $1) LIMIT 1`,
    [issueId],
  );
  return rowCount === 1;
}

async function placeIssue(tx: Transaction, event: SessionEvent, lookup: RoutingLookup | undefined): Promise<string> {
  const { channelId, reason, isGuess } = await resolveResponder(tx, event.issue?.id, lookup);
  const name = sessionName(event);
  let topicId = await getOrCreateTopic(tx, channelId, name);
  // A team's key can be given to another team, so two issues can have had one identifier.
  while (await findIssueOfTopic(tx, topicId)) {
    topicId = await getOrCreateTopic(tx, channelId, await unusedTopicName(tx, channelId, name));
  }
  if (!event.issue) return topicId;
  await setIssueTopic(tx, event.issue.id, topicId);
  await addRoutingReason(tx, event.issue.id, reason);
  if (isGuess) {
    await addMember(tx, channelId, systemAccounts.doorsill.id);
    const text =
      'Linear could not be read in time, so no routing rule was tried. If this belongs to a Manager, hand it off.';
    await postMessage(tx, await lockTopic(tx, topicId), {
      author: systemAccounts.doorsill,
      clientRequestId: `unrouted/${topicId}`,
      text,
    });
  }
  return topicId;
}

export interface Responder {
  agent: string;
  channelId: string;
  reason: string;
  /** A rule might have said otherwise. */
  isGuess?: boolean;
}

/** Who takes an issue. It is given IDs alone, so no text can sway it. */
export async function resolveResponder(
  db: Queryable,
  issueId: string | undefined,
  lookup?: RoutingLookup,
): Promise<Responder> {
  const ownerId = issueId && (await findOwnerId(db, { provider: 'linear', artifactId: issueId }));
  if (ownerId) {
    const owner = await getAgent(db, ownerId);
    const { handle, homeChannelId } = await managerOf(db, owner);
    return { agent: handle, channelId: homeChannelId, reason: `${owner.handle} is recorded as its owner.` };
  }

  const rule = lookup && 'facts' in lookup && matchingRule(await listRules(db), lookup.facts);
  if (rule) {
    const { homeChannelId } = await namedAgent(db, rule.to);
    return {
      agent: rule.to,
      channelId: homeChannelId,
      reason: `The rule for the ${rule.kind} "${rule.name}" names ${rule.to}.`,
    };
  }

  const [supervisor, channelId] = [await findSupervisor(db), await findRoutingChannelId(db)];
  if (!supervisor || !channelId) {
    throw new Refusal(
      'conflict',
      'No agent is registered yet. An admin can add one with `doorsill agent add NAME`; then delegate this again.',
    );
  }
  const failure = lookup && 'failure' in lookup && lookup.failure;
  const why = failure
    ? `Linear could not be read in time for the rules (${failure})`
    : 'It has no owner and no rule matches';
  return {
    agent: supervisor.handle,
    channelId,
    reason: `${why}, so the supervisor takes it.`,
    isGuess: Boolean(failure),
  };
}
