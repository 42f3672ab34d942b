// What a topic's work tells its Linear sessions on the way.
import { isReservedHandle } from '../accounts/account.js';
import type { InboxItem } from '../conversations/topic.js';
import type { Change } from '../subscriptions/change.js';
import { isPartOfReview } from '../subscriptions/notification.js';
import { artifactName } from '../subscriptions/subscription.js';
import { issueStart, pullRequestLink, pullRequestNews, turnStarted } from '../domain/session/updates.js';
import type { LeasedTurn } from './turn.js';
import type { Transaction } from '../platform/postgres/database.js';
import { latestSessionIds, waitingSessionIds } from '../store/session/sessions.js';
import { queueSessionUpdate } from '../store/session/updates.js';

/** Returns whether any session hears of the turn. */
export async function announceTurn(tx: Transaction, turn: LeasedTurn, agentId: string): Promise<boolean> {
  const followsThrough = turn.items.filter(isFollowThrough).map(({ id }) => id);
  if (followsThrough.length > 0) {
    await tx.query('UPDATE inbox_items SET linear_session_ids = $2 WHERE id = ANY ($1)', [
      followsThrough,
      await latestSessionIds(tx, turn.topic.id),
    ]);
  }
  if (turn.items.some(mayBeFromAgent)) await resumeAfterConsulting(tx, turn, agentId);
  const sessionIds = await waitingSessionIds(tx, turn.topic.id, agentId);
  if (sessionIds.length === 0) return false;
  await queueSessionUpdate(tx, sessionIds, turnStarted(turn.id, turn.agent, turn.attempt));
  if (turn.items.some(({ type }) => type === 'message')) {
    const { rows } = await tx.query<{ id: string }>(
      'SELECT id FROM linear_agent_sessions WHERE id = ANY ($1) AND is_delegation',
      [sessionIds],
    );
    await queueSessionUpdate(
      tx,
      rows.map(({ id }) => id),
      issueStart,
    );
  }
  return true;
}

function isFollowThrough(item: InboxItem): boolean {
  return item.type === 'forge' && (isPartOfReview(item.notification) || item.notification.checks?.state === 'failure');
}

function mayBeFromAgent(item: InboxItem): boolean {
  return item.type === 'message' && !isReservedHandle(item.message.author);
}

/**
 * What the topic's own agent makes of another's reply goes to the sessions that it was serving when it last wrote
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

export async function announcePullRequest(tx: Transaction, topicId: string, about: Change['about']): Promise<void> {
  const sessionIds = await latestSessionIds(tx, topicId);
  const name = artifactName('github', about);
  await queueSessionUpdate(tx, sessionIds, pullRequestLink(name, about.url));
  await queueSessionUpdate(tx, sessionIds, pullRequestNews(about.url, name, about.url, 'Opened'));
}

/** `key` names the notification, since a pull request can close more than once. */
export async function announceEnd(tx: Transaction, topicId: string, key: string, changes: Change[]): Promise<void> {
  const { notice, about } =
    changes.find((change) => change.notice.change === 'state' && change.notice.state !== 'open') ?? {};
  if (!notice || !about) return;
  const news = pullRequestNews(
    key,
    artifactName('github', about),
    about.url,
    notice.state === 'merged' ? 'Merged' : 'Closed',
  );
  await queueSessionUpdate(tx, await latestSessionIds(tx, topicId), news);
}
