// What a topic's work tells its origins as a turn begins.
import { isReservedHandle } from '../accounts/account.js';
import type { Transaction } from '../platform/postgres/database.js';
import { together } from '../platform/postgres/statement.js';
import { providerIds, providers } from '../providers/provider.js';
import { latestOriginIds, waitingOriginIds } from '../status/audience.js';
import { turnStarted, workStarted } from '../status/update.js';
import { queueUpdates } from '../status/updates.js';
import { blocksMerge, isPartOfReview } from '../subscriptions/notification.js';
import { selectOwnsPullRequests, tellReadiness } from '../subscriptions/read-readiness.js';
import type { InboxItem, LeasedTurn } from './turn.js';

/** `askedIn` are the origins that its items came with. Returns whether any origin hears of the turn. */
export async function announceTurn(
  tx: Transaction,
  turn: LeasedTurn,
  agentId: string,
  askedIn: string[],
): Promise<boolean> {
  const followsThrough = turn.items.filter(isFollowThrough).map(({ id }) => id);
  if (followsThrough.length > 0) {
    await tx.query('UPDATE inbox_items SET linear_session_ids = $2 WHERE id = ANY ($1)', [
      followsThrough,
      await latestOriginIds(
        tx,
        turn.topic.id,
        providerIds.filter((id) => providers[id].followsThrough),
      ),
    ]);
  }
  const mayResume = turn.items.some(mayBeFromAgent);
  if (mayResume) await resumeAfterConsulting(tx, turn, agentId);
  const originIds =
    mayResume || followsThrough.length > 0 ? await waitingOriginIds(tx, turn.topic.id, agentId) : askedIn;
  if (originIds.length === 0) return false;
  const { ownsPullRequests } = await together(tx, {
    queued: queueUpdates(originIds, [
      { update: turnStarted(turn.id, turn.agent, turn.attempt) },
      ...(turn.items.some(({ type }) => type === 'message') ? [{ update: workStarted, isForDelegations: true }] : []),
    ]),
    ownsPullRequests: selectOwnsPullRequests(turn.topic.id),
  });
  if (ownsPullRequests) await tellReadiness(tx, { topicId: turn.topic.id });
  return true;
}

/** An origin hears what an agent does about a review or whatever blocks a merge, although nobody asked there. */
function isFollowThrough(item: InboxItem): boolean {
  if (item.type !== 'forge') return false;
  const { checks, update } = item.notification;
  return isPartOfReview(item.notification) || checks?.state === 'failure' || blocksMerge(update);
}

function mayBeFromAgent(item: InboxItem): boolean {
  return item.type === 'message' && !isReservedHandle(item.message.author);
}

/**
 * What the topic's own agent makes of another's reply goes to the origins that it was serving when it last wrote
 * to that agent. So none hears of work that began in Doorsill, or of an agent that spoke unasked.
 */
async function resumeAfterConsulting(tx: Transaction, turn: LeasedTurn, agentId: string): Promise<void> {
  await tx.query(
    `UPDATE inbox_items reply SET linear_session_ids = ARRAY(
       WITH question AS (
         SELECT item.position, asked.created_at FROM messages asked JOIN inbox_items item ON item.message_id = asked.id
         WHERE asked.topic_id = $2 AND asked.author_id = $4 AND item.agent_id = said.author_id
           AND asked.position < said.position
         ORDER BY asked.position DESC LIMIT 1
       ), served AS (
         SELECT item.linear_session_ids, rank() OVER (ORDER BY turns.started_at)
         FROM question, inbox_items item JOIN turns ON turns.id = item.turn_id
         WHERE item.topic_id = $2 AND item.agent_id = $4 AND item.position < question.position
           AND turns.ended_at >= question.created_at
       )
       SELECT DISTINCT unnest(linear_session_ids) FROM served WHERE rank = 1)
     FROM messages said JOIN agents ON agents.id = said.author_id
     WHERE said.id = reply.message_id AND reply.turn_id = $1 AND reply.state = 'leased'
       AND EXISTS (SELECT FROM channels WHERE id = $3 AND agent_id = $4)`,
    [turn.id, turn.topic.id, turn.topic.channelId, agentId],
  );
}
