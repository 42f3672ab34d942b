// What a topic's work tells its Linear sessions on the way.
import type { InboxItem } from '../../domain/conversation.js';
import type { Change } from '../../domain/forge/changes.js';
import { isPartOfReview } from '../../domain/forge/notification.js';
import { artifactName } from '../../domain/forge/subscription.js';
import { issueStart, pullRequestLink, pullRequestNews, turnStarted } from '../../domain/session/updates.js';
import type { LeasedTurn } from '../../domain/turns.js';
import type { Transaction } from '../database.js';
import { latestSessionIds, waitingSessionIds } from './sessions.js';
import { queueSessionUpdate } from './updates.js';

/** Returns whether any session hears of the turn. */
export async function announceTurn(tx: Transaction, turn: LeasedTurn, agentId: string): Promise<boolean> {
  const followsThrough = turn.items.filter(isFollowThrough).map(({ id }) => id);
  if (followsThrough.length > 0) {
    await tx.query('UPDATE inbox_items SET linear_session_ids = $2 WHERE id = ANY ($1)', [
      followsThrough,
      await latestSessionIds(tx, turn.topic.id),
    ]);
  }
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
