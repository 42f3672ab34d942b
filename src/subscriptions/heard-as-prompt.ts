// A comment that asks for work reaches its topic as a prompt, and so not as a notification too.

import type { ServedTopic } from '../conversations/topics.js';
import { prepared, type Transaction } from '../platform/postgres/database.js';
import { codeProvider } from '../providers/provider.js';
import { notificationsWithItems } from './acknowledgements.js';
import type { Change } from './change.js';
import { lockCursor } from './cursors.js';
import type { Notice } from './notification.js';

/** What the provider calls a change's comment, if it could have been a prompt. Reviews are numbered apart from comments. */
export function promptIdOf({ change, state, comment }: Notice): string | undefined {
  if (change === 'review') return state === 'dismissed' ? undefined : comment && `review/${comment.id}`;
  return change === 'comment' ? comment?.id : undefined;
}

/** The agent and topic to which each of these changes has come as a prompt, as `agent topic comment`. */
export async function findHeardAsPrompts(tx: Transaction, changes: Change[]): Promise<Set<string>> {
  const ids = changes.flatMap(({ notice }) => promptIdOf(notice) ?? []);
  if (ids.length === 0) return new Set();
  const { rows } = await tx.query<{ key: string }>(
    prepared(`SELECT concat_ws(' ', agent_id, topic_id, comment_id) AS key
     FROM prompt_comments JOIN messages ON messages.id = message_id
       JOIN topics ON topics.id = topic_id JOIN channels ON channels.id = channel_id
     WHERE comment_id = ANY ($1)`),
    [ids],
  );
  return new Set(rows.map(({ key }) => key));
}

/** For a comment that a read brought before its webhook. The cursor's lock orders this with a read that is committing. */
export async function withdrawNotification(
  tx: Transaction,
  topic: ServedTopic,
  artifactId: string,
  promptId: string | null,
): Promise<void> {
  const cursor = promptId && (await lockCursor(tx, { provider: codeProvider, scope: 'artifact', artifactId }));
  if (!cursor) return;
  const ids = (await findItemsOf(tx, topic, promptId)).filter(({ state }) => state === 'pending').map(({ id }) => id);
  await tx.query(`UPDATE inbox_items SET state = 'done' WHERE id = ANY ($1)`, [ids]);
}

/** For a prompt whose webhook came so late that a turn has had its comment as news. */
export async function noteIfHeard(tx: Transaction, topic: ServedTopic, promptId: string): Promise<string | undefined> {
  const wasHeard = (await findItemsOf(tx, topic, promptId)).some(({ state, turnId }) => state !== 'pending' && turnId);
  return wasHeard
    ? 'You have had this comment as a notification. If you have done what it asks, only say what you did.'
    : undefined;
}

interface Item {
  id: string;
  state: string;
  turnId: string | null;
  notice: Notice;
}

async function findItemsOf(tx: Transaction, topic: ServedTopic, promptId: string): Promise<Item[]> {
  const { rows } = await tx.query<Item>(
    `SELECT inbox_items.id, state, turn_id AS "turnId", content AS notice FROM ${notificationsWithItems}
     WHERE topic_id = $1 AND agent_id = $2 AND content ->> 'provider' = $3 AND content #>> '{comment,id}' = $4`,
    [topic.id, topic.agentId, codeProvider, promptId.replace('review/', '')],
  );
  return rows.filter(({ notice }) => promptIdOf(notice) === promptId);
}
