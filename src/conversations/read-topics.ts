import { type Caller, onlyTopicOf, tokenOpens } from '../accounts/account.js';
import type { Queryable } from '../platform/postgres/database.js';
import { holdsSql, waitingJson, waitRankSql } from '../status/waiting.js';
import { askJson } from './asks.js';
import { isDroppedMessageSql, isPersonsMessageSql } from './messages.js';
import { unreadJson } from './read-marks.js';
import { topicMatchesSql, topicRankSql } from './search.js';
import { topicTitleSql } from './topic-title.js';
import { topicWorkColumns } from './topic-work.js';
import type { PostedMessage, TopicSummary } from './topic.js';
import { visibleToAgent } from './topics.js';
import { usageJson } from './usage-totals.js';

export interface TopicFilter {
  id?: string;
  /** In any letter case. */
  name?: string;
  channelId?: string;
  /** Words, as `topicMatchesSql` reads them. */
  search?: string;
  held?: 'stopped' | 'cap';
  limit: number;
}

/** SQL over `topics`. A cap stays on record until the next turn, but holds nothing once a person's item is there to begin it. */
export const holding = `CASE WHEN is_stopped THEN 'stopped' WHEN is_at_cap AND NOT EXISTS (
  SELECT FROM inbox_items WHERE topic_id = topics.id AND state = 'pending' AND caused_by = 'person') THEN 'cap' END`;

const handlesAmong = (agentIds: string): string =>
  `ARRAY(SELECT handle FROM accounts WHERE id IN (${agentIds}) ORDER BY handle)`;

/** The most recently active first, after any that has the very name that is searched for. */
export async function listTopics(
  db: Queryable,
  caller: Caller,
  { id, name, channelId, search, held, limit }: TopicFilter,
): Promise<TopicSummary[]> {
  if (id && !tokenOpens(caller, id)) return [];
  const agentId = caller !== 'admin' && caller.kind === 'agent' ? caller.id : null;
  const { rows } = await db.query<TopicSummary>(
    `SELECT topics.id, topics.name, channel_id AS "channelId", channels.name AS channel, handle AS agent,
       ${topicWorkColumns}, (SELECT runners.name FROM topic_runners kept JOIN runners USING (agent_id)
         WHERE topic_id = topics.id AND agent_id = channels.agent_id AND runners.id = runner_id) AS runner,
       ${holding} AS held, ${topicTitleSql} AS title, ${unreadJson('$8::uuid')} AS unread,
       EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND state = 'open') AS asking,
       EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND state = 'open' AND asks.agent_id = channels.agent_id
         AND waiting_turn_id IS NULL) AS "hasClosableAsk",
       ${handlesAmong(`SELECT agent_id FROM turns WHERE topic_id = topics.id AND holds_topic AND state = 'open'`)} AS "workingAgents",
       ${handlesAmong(`SELECT agent_id FROM inbox_items WHERE topic_id = topics.id AND state = 'pending'`)} AS "awaitedAgents",
       ARRAY(SELECT DISTINCT message_id FROM inbox_items WHERE topic_id = topics.id AND ${isDroppedMessageSql}) AS "droppedMessageIds",
       EXISTS (SELECT FROM turns WHERE topic_id = topics.id AND holds_topic AND state = 'open') AS working,
       EXISTS (SELECT FROM turns WHERE topic_id = topics.id AND holds_topic AND state = 'open' AND is_steerable) AS steerable,
       ARRAY(SELECT message_id FROM inbox_items item
         WHERE topic_id = topics.id AND state = 'pending' AND ${isPersonsMessageSql} AND EXISTS (
           SELECT FROM turns WHERE topic_id = topics.id AND agent_id = item.agent_id AND holds_topic AND turns.state = 'open')
         ORDER BY position) AS "queuedMessageIds",
       (SELECT ${waitingJson} FROM waits WHERE ${holdsSql('channels.agent_id', 'topics.id')}
         AND NOT EXISTS (SELECT FROM turns WHERE id = trial_turn_id AND topic_id = topics.id)
         ORDER BY ${waitRankSql} LIMIT 1) AS waiting,
       (SELECT ${usageJson} FROM turn_usage WHERE topic_id = topics.id) AS usage,
       (SELECT count(*)::int FROM turn_usage WHERE topic_id = topics.id AND cost_usd IS NULL) AS "turnsWithoutCost",
       budget_usd IS NOT NULL AS "hasOwnBudget",
       coalesce(budget_usd, (SELECT per_topic_usd FROM agents WHERE id = channels.agent_id))::float8 AS "budgetUsd",
       (SELECT json_build_object('pending', count(*) FILTER (WHERE state = 'pending'), 'parked', count(*) FILTER (WHERE state = 'parked'))
         FROM inbox_items WHERE topic_id = topics.id AND state IN ('pending', 'parked')) AS inbox,
       to_json(tools_listed_at) #>> '{}' AS "toolsListedAt", coalesce(latest.position, 0)::float8 AS "lastPosition",
       to_json(coalesce(latest.created_at, topics.created_at)) #>> '{}' AS "updatedAt"
     FROM topics JOIN channels ON channels.id = channel_id JOIN accounts ON accounts.id = channels.agent_id
       LEFT JOIN LATERAL (
         SELECT position, created_at FROM messages WHERE topic_id = topics.id ORDER BY position DESC LIMIT 1) latest ON true
     WHERE ($1::uuid IS NULL OR ${visibleToAgent('$1')}) AND ($2::uuid IS NULL OR topics.id = $2)
       AND ($3::text IS NULL OR lower(topics.name) = lower($3)) AND ($5::uuid IS NULL OR channel_id = $5)
       AND ($6::text IS NULL OR ${topicMatchesSql('$6')})
       AND ($7::text IS NULL OR ${holding} = $7)
     ORDER BY ${topicRankSql('$6')}, coalesce(latest.created_at, topics.created_at) DESC LIMIT $4`,
    [
      agentId,
      id ?? onlyTopicOf(caller),
      name,
      limit,
      channelId,
      search,
      held,
      caller !== 'admin' && caller.kind === 'user' ? caller.id : null,
    ],
  );
  return rows;
}

export interface MessagePage {
  /** Positions. With `after` the page is the earliest messages that fit, and otherwise the latest. */
  before?: number;
  after?: number;
  limit: number;
}

/** Oldest first. */
export async function listMessages(
  db: Queryable,
  topicId: string,
  { before, after, limit }: MessagePage,
): Promise<PostedMessage[]> {
  const { rows } = await db.query<PostedMessage & { onBehalfOf: string | null; ask: PostedMessage['ask'] | null }>(
    `SELECT messages.id, position::float8, handle AS author, kind AS "authorKind", text, on_behalf_of AS "onBehalfOf",
       to_json(messages.created_at) #>> '{}' AS "createdAt", (SELECT ${askJson} FROM asks WHERE asks.id = messages.id) AS ask,
       nullif(starts_with(client_request_id, 'answer/'), false) AS "isAnswer"
     FROM messages JOIN accounts ON accounts.id = author_id
     WHERE topic_id = $1 AND position < $2::bigint AND position > $3::bigint
     ORDER BY messages.position ${after === undefined ? 'DESC' : ''} LIMIT $4`,
    [topicId, before ?? Number.MAX_SAFE_INTEGER, after ?? 0, limit],
  );
  const messages = rows.map((row) => ({
    ...row,
    onBehalfOf: row.onBehalfOf ?? undefined,
    ask: row.ask ?? undefined,
    isAnswer: row.isAnswer ?? undefined,
  }));
  return after === undefined ? messages.reverse() : messages;
}
