import { randomUUID } from 'node:crypto';
import { speaksForPersonSql } from '../accounts/account.js';
import { abandonAsks } from '../conversations/asks.js';
import { postNotice } from '../conversations/notices.js';
import { getTopic, lockTopic, type ServedTopic } from '../conversations/topics.js';
import { type Database, theRow, transaction, type Transaction } from '../platform/postgres/database.js';
import { waitingOriginIds } from '../status/audience.js';
import { workStopped } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import type { TurnKey, WorkflowsToWake } from '../turns/turn.js';
import { cancelOpenTurns } from '../turns/turns.js';
import { endWaits } from '../turns/waits.js';
import { listStoppableChildren, noteChildStopped, readWorkAtStake } from './epics/stops.js';
import { decideStop, type StopTimes } from './stop.js';

export interface Stop {
  /** Names it, so that a repeat is known. */
  key: string;
  /** Who stopped it and where, in words fit for a sentence. */
  by: string;
  /** When it happened at an origin. Left out for a stop made in Doorsill. */
  at?: string;
  /** Origins to tell, besides those that wait for the work. */
  alsoTell?: string[];
}

export function stopTopicNow(db: Database, topicId: string, by: string): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => stopTopic(tx, await lockTopic(tx, topicId), { key: randomUUID(), by }));
}

/** Cancels a locked topic's turns, ends its waits, drops its messages and holds its notifications, with no attempt counted. */
export async function stopTopic(
  tx: Transaction,
  topic: ServedTopic,
  { key, by, at, alsoTell = [] }: Stop,
): Promise<WorkflowsToWake> {
  const { stoppedAt, cancels } = decideStop({
    ...(await readPromptTimes(tx, topic.id)),
    at: at === undefined ? undefined : Date.parse(at),
    earlierStopAt: topic.stoppedAtMs,
  });
  await tx.query(
    'UPDATE topics SET stopped_at = to_timestamp($2::float8 / 1000), is_stopped = is_stopped OR $3 WHERE id = $1',
    [topic.id, stoppedAt, cancels],
  );
  if (!cancels) return { topicIds: [topic.id] };

  await endWaits(tx, { topicId: topic.id });
  const waiting = topic.isStopped ? [] : await waitingOriginIds(tx, topic.id);
  await queueUpdate(tx, [...new Set([...waiting, ...alsoTell])], workStopped(key));
  await dropMessagesAndHoldNotifications(tx, topic.id);
  const turns = await cancelOpenTurns(tx, { topicId: topic.id });
  await abandonAsks(tx, { topicId: topic.id });
  if (!topic.isStopped)
    await postNotice(tx, topic, `stop/${key}`, `Stopped ${by}. A message from a person resumes it.`);
  const children = await stopChildren(tx, topic, key);
  return { turns: [...turns, ...children.turns], topicIds: [topic.id, ...children.topicIds] };
}

/** If the locked topic is an epic's, stops its children, or only the one that is named. */
async function stopChildren(
  tx: Transaction,
  epic: ServedTopic,
  key: string,
  only?: string,
): Promise<{ turns: TurnKey[]; topicIds: string[] }> {
  const stopped: WorkflowsToWake[] = [];
  for (const id of await listStoppableChildren(tx, epic.id, only)) {
    const child = await lockTopic(tx, id);
    // One that waits for a blocker has nothing to stop yet, and its stop would end that wait.
    if (child.isStopped || child.isBlocked) continue;
    const work = await readWorkAtStake(tx, id);
    stopped.push(await stopTopic(tx, child, { key: `${key}/${id}`, by: `with the epic ${epic.name}` }));
    await noteChildStopped(tx, id, work);
  }
  return {
    turns: stopped.flatMap(({ turns = [] }) => turns),
    topicIds: stopped.flatMap(({ topicIds = [] }) => topicIds),
  };
}

async function readPromptTimes(tx: Transaction, topicId: string): Promise<Pick<StopTimes, 'now' | 'newestPromptAt'>> {
  return theRow(
    await tx.query<Pick<StopTimes, 'now' | 'newestPromptAt'>>(
      `SELECT (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now,
         (extract(epoch FROM max(source_at)) * 1000)::float8 AS "newestPromptAt"
       FROM messages JOIN accounts ON accounts.id = author_id WHERE topic_id = $1 AND ${speaksForPersonSql}`,
      [topicId],
    ),
  );
}

async function dropMessagesAndHoldNotifications(tx: Transaction, topicId: string): Promise<void> {
  await tx.query(
    `UPDATE inbox_items SET state = CASE WHEN message_id IS NULL THEN 'pending' ELSE 'dropped' END
     WHERE topic_id = $1 AND (state = 'leased' OR (state = 'pending' AND message_id IS NOT NULL))`,
    [topicId],
  );
}

/** For a locked topic whose work has only now begun, so that a stop of its epic has not reached it. */
export async function stopIfEpicIsStopped(tx: Transaction, topicId: string): Promise<void> {
  const { epicTopicId } = await getTopic(tx, topicId);
  const epic = epicTopicId ? await getTopic(tx, epicTopicId) : undefined;
  if (epic?.isStopped) await stopChildren(tx, epic, randomUUID(), topicId);
}
