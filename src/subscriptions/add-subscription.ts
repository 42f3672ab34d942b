import type { Account } from '../accounts/account.js';
import { getAgent } from '../accounts/agents.js';
import { getOrCreateTopic, lockOwnTopic, lockTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, theRow, transaction, type Transaction } from '../platform/postgres/database.js';
import type { ArtifactTarget, Target } from '../providers/reader.js';
import { getOrCreateCursor, lockCursor } from './cursors.js';
import { shadowsOf } from './interest.js';
import { readInterests, setShadows } from './interests.js';
import { claimOwnership } from './ownership.js';
import { adoptPullRequest } from './pull-requests.js';
import { targetName } from './subscription.js';
import { withCursors } from './subscriptions.js';

interface Added {
  id: string;
  cursorId: string;
  created: boolean;
}

/** Subscribing twice returns the same one, which keeps its topic. Only a link moves it to the topic that is named. */
export function addSubscription(
  db: Database,
  agent: Account,
  target: Target,
  { topicId, linked = false }: { topicId?: string; linked?: boolean },
): Promise<Added> {
  return transaction(db, async (tx) => {
    const { homeChannelId } = await getAgent(tx, agent.id);
    if (topicId) await lockOwnTopic(tx, topicId, agent);
    const into =
      topicId ??
      (await lockListeningTopic(tx, agent.id, target)) ??
      (await getOrCreateTopic(tx, homeChannelId, targetName(target)));
    if (linked && target.scope === 'artifact') {
      if (agent.onlyTopicId) await refuseIfAnothersWork(tx, agent.id, target, into);
      return link(tx, agent.id, target, into);
    }
    const added = await insertSubscription(tx, agent.id, await getOrCreateCursor(tx, target), into);
    if (!added.created && topicId) {
      const wishes = [
        ...(await readInterests(tx, agent.id, added.cursorId)),
        { topicId, isOwn: false, subscriptionId: null },
      ];
      await setShadows(
        tx,
        agent.id,
        added.cursorId,
        shadowsOf(
          wishes,
          wishes.find((one) => one.subscriptionId),
        ),
      );
    }
    return added;
  });
}

/** Makes the artifact a locked topic's own work, and has the agent hear of it there, from its beginning. */
export async function link(tx: Transaction, agentId: string, target: ArtifactTarget, topicId: string): Promise<Added> {
  const cursorId = await getOrCreateCursor(tx, target);
  const interests = await readInterests(tx, agentId, cursorId);
  const cursor = await lockCursor(tx, cursorId);
  if (cursor?.scope === 'artifact' && cursor.kind === 'pull_request')
    await adoptPullRequest(tx, topicId, agentId, cursor);
  await claimOwnership(tx, target, agentId);

  const added = await insertSubscription(tx, agentId, cursorId, topicId);
  await tx.query(
    `UPDATE agent_forge_subscriptions SET
       wants_replay = wants_replay OR NOT is_linked OR topic_id <> $2,
       topic_id = $2,
       is_linked = true
     WHERE id = $1`,
    [added.id, topicId],
  );
  const watching = interests.filter((one) => one.topicId !== topicId && !one.isOwn);
  await setShadows(tx, agentId, cursorId, watching);
  return added;
}

/** A link would take it from that topic, which a topic token must not touch. */
async function refuseIfAnothersWork(
  tx: Transaction,
  agentId: string,
  target: ArtifactTarget,
  topicId: string,
): Promise<void> {
  const interests = await readInterests(tx, agentId, await getOrCreateCursor(tx, target));
  if (interests.some((one) => one.isOwn && one.topicId !== topicId))
    throw new Refusal('forbidden', "number: That is another topic's work. Use subscribe to hear of it.");
}

async function insertSubscription(tx: Transaction, agentId: string, cursorId: string, topicId: string): Promise<Added> {
  const result = await tx.query<{ id: string; created: boolean }>(
    `INSERT INTO agent_forge_subscriptions AS known (agent_id, cursor_id, topic_id) VALUES ($1, $2, $3)
     ON CONFLICT (cursor_id, agent_id) DO UPDATE SET topic_id = known.topic_id RETURNING id, xmax = 0 AS created`,
    [agentId, cursorId, topicId],
  );
  return { ...theRow(result), cursorId };
}

/** The topic in which the agent hears of the target already. It is locked, so that no hand-off takes it meanwhile. */
async function lockListeningTopic(tx: Transaction, agentId: string, target: Target): Promise<string | undefined> {
  const find = async (): Promise<string | undefined> => {
    const { rows } = await tx.query<{ topicId: string }>(
      `SELECT topic_id AS "topicId" FROM ${withCursors}
       WHERE agent_id = $1 AND (provider, artifact_id, scope, kind) = ($2, $3, $4, $5)`,
      [agentId, target.provider, target.artifactId, target.scope, target.kind],
    );
    return rows[0]?.topicId;
  };
  const topicId = await find();
  if (!topicId) return undefined;
  await lockTopic(tx, topicId);
  return find();
}
