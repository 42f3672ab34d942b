import { type Caller, tokenOpens } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { prepared, type Queryable, theRow, type Transaction, unlessDuplicate } from '../platform/postgres/database.js';
import { firstRow, mapResult, run, type Statement } from '../platform/postgres/statement.js';
import type { Topic } from './topic.js';

export interface ServedTopic extends Topic {
  channel: string;
  channelKind: 'home' | 'routing';
  /** The agent that serves the topic's channel. */
  agentId: string;
  agent: string;
  handedOffBy: string | null;
  isStopped: boolean;
  /** When its latest stop happened at its source. */
  stoppedAtMs: number | null;
  automaticTurns: number;
  isAtCap: boolean;
  asksForRepository: boolean;
  /** Its work waits for another issue. */
  isBlocked: boolean;
  /** The topic of the running epic that it is a part of. */
  epicTopicId: string | null;
}

/** A row of `topics`, as a link needs it. */
export const topicJson = `json_build_object('id', topics.id, 'name', topics.name, 'channelId', topics.channel_id)`;

/** Selects a `ServedTopic`, whose ID the caller gives in SQL. */
export function servedTopicSql(id: string): string {
  return `SELECT topics.id, topics.name, channel_id AS "channelId", channels.name AS channel, channels.kind AS "channelKind",
      agent_id AS "agentId", handle AS agent, handed_off_by AS "handedOffBy", is_stopped AS "isStopped",
      (extract(epoch FROM stopped_at) * 1000)::float8 AS "stoppedAtMs", automatic_turns AS "automaticTurns", is_at_cap AS "isAtCap",
      EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND chooses_repository AND state = 'open') AS "asksForRepository",
      EXISTS (SELECT FROM waits WHERE topic_id = topics.id AND waits.kind = 'blocked') AS "isBlocked", epic_topic_id AS "epicTopicId"
    FROM topics JOIN channels ON channels.id = channel_id JOIN accounts ON accounts.id = agent_id
    WHERE topics.id = ${id}`;
}

export function selectTopic(id: string): Statement<ServedTopic> {
  return mapResult(firstRow<ServedTopic>(servedTopicSql('$1'), [id]), (topic) => {
    if (!topic) throw noSuchTopic(id);
    return topic;
  });
}

export function getTopic(db: Queryable, id: string): Promise<ServedTopic> {
  return run(db, selectTopic(id));
}

/** Also the answer for a topic that the caller may not see. */
export function noSuchTopic(id: string): Refusal {
  return new Refusal('not-found', `You have no topic ${id}.`);
}

/** SQL: posts, leases, turn ends and hand-offs in one topic take turns on this lock. */
export const topicLockSql = (id: string): string => `SELECT FROM topics WHERE id = ${id} FOR NO KEY UPDATE`;

export async function lockTopic(tx: Transaction, id: string): Promise<ServedTopic> {
  // Two statements: a join in the locking one would lose the row if the topic moved while we waited.
  await holdTopic(tx, id);
  return getTopic(tx, id);
}

/** Takes the lock alone, for a caller that reads the topic together with something else. */
export async function holdTopic(tx: Transaction, id: string): Promise<void> {
  await tx.query(prepared(topicLockSql('$1')), [id]);
}

export async function lockOwnTopic(tx: Transaction, id: string, caller: Caller): Promise<ServedTopic> {
  return ifVisible(tx, await lockTopic(tx, id), caller);
}

export async function getOwnTopic(db: Queryable, id: string, caller: Caller): Promise<ServedTopic> {
  return ifVisible(db, await getTopic(db, id), caller);
}

/** SQL over `topics`. An agent sees its own channels, and the topics elsewhere that it was called into. */
export function visibleToAgent(agentId: string): string {
  return `(EXISTS (SELECT FROM channels WHERE channels.id = topics.channel_id AND agent_id = ${agentId})
    OR EXISTS (SELECT FROM topic_guests WHERE topic_id = topics.id AND agent_id = ${agentId}))`;
}

export async function canSee(db: Queryable, topicId: string, agentId: string): Promise<boolean> {
  const query = `SELECT FROM topics WHERE id = $1 AND ${visibleToAgent('$2')}`;
  return (await db.query(query, [topicId, agentId])).rowCount === 1;
}

export async function addGuest(db: Queryable, topicId: string, agentId: string): Promise<void> {
  await db.query('INSERT INTO topic_guests VALUES ($1, $2) ON CONFLICT DO NOTHING', [topicId, agentId]);
}

async function ifVisible(db: Queryable, topic: ServedTopic, caller: Caller): Promise<ServedTopic> {
  if (!tokenOpens(caller, topic.id)) throw noSuchTopic(topic.id);
  if (caller === 'admin' || caller.kind === 'user' || caller.id === topic.agentId) return topic;
  if (await canSee(db, topic.id, caller.id)) return topic;
  throw noSuchTopic(topic.id);
}

/** Matches the name in any letter case. The row stays locked until the transaction ends. */
export async function getOrCreateTopic(tx: Transaction, channelId: string, name: string): Promise<string> {
  const result = await tx.query<{ id: string }>(
    prepared(`INSERT INTO topics (channel_id, name) VALUES ($1, $2)
     ON CONFLICT (channel_id, lower(name)) DO UPDATE SET name = topics.name RETURNING id`),
    [channelId, name],
  );
  return theRow(result).id;
}

/** `name`, or `name (2)` and so on, when another conversation in the channel has it. */
export async function unusedTopicName(db: Queryable, channelId: string, name: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? name : `${name} (${copy})`;
    const { rowCount } = await db.query('SELECT FROM topics WHERE channel_id = $1 AND lower(name) = lower($2)', [
      channelId,
      candidate,
    ]);
    if (rowCount === 0) return candidate;
  }
}

/** The topic keeps its ID, so links to it keep working. */
export async function moveTopic(tx: Transaction, topic: Pick<Topic, 'id' | 'name'>, channelId: string): Promise<void> {
  // A topic of the same name may be on its way into that channel, unseen until its transaction commits.
  for (;;) {
    const name = await unusedTopicName(tx, channelId, topic.name);
    const query = 'UPDATE topics SET channel_id = $2, name = $3 WHERE id = $1';
    if (await unlessDuplicate(tx, () => tx.query(query, [topic.id, channelId, name]))) return;
  }
}

export async function markToolsListed(db: Queryable, id: string, agentId: string): Promise<void> {
  await db.query(`UPDATE topics SET tools_listed_at = now() WHERE id = $1 AND ${visibleToAgent('$2')}`, [id, agentId]);
}
