import { type Caller, onlyTopicOf } from '../accounts/account.js';
import type { Database, Queryable } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { holdsSql, waitingJson, waitRankSql } from '../status/waiting.js';
import { askJson } from './asks.js';
import { agentIdOf } from './files/attachments.js';
import { activeAtSql, findTopics, holding, type TopicFilter } from './find-topics.js';
import { isDroppedMessageSql, isPersonsMessageSql } from './messages.js';
import { unreadJson } from './read-marks.js';
import { topicTitleSql } from './topic-title.js';
import { topicWorkColumns } from './topic-work.js';
import type { PostedMessage, TopicSummary } from './topic.js';
import { getOwnTopic, noSuchTopic } from './topics.js';
import { usageJson } from './usage-totals.js';

const handlesAmong = (agentIds: string): string =>
  `ARRAY(SELECT handle FROM accounts WHERE id IN (${agentIds}) ORDER BY handle)`;

/** In the order of `findTopics`. An agent sees only its own. */
export async function listTopics(
  db: Database,
  caller: Caller,
  query: TopicFilter & PageRequest,
): Promise<Page<TopicSummary>> {
  const { items, nextPage } = await findTopics(db, { ...query, id: onlyTopicOf(caller), agentId: agentIdOf(caller) });
  return { items: await summarize(db, caller, items), nextPage };
}

export async function describeTopic(db: Queryable, caller: Caller, id: string): Promise<TopicSummary> {
  const [topic] = await summarize(db, caller, [(await getOwnTopic(db, id, caller)).id]);
  if (!topic) throw noSuchTopic(id);
  return topic;
}

async function summarize(db: Queryable, caller: Caller, ids: string[]): Promise<TopicSummary[]> {
  const { rows } = await db.query<TopicSummary>(
    // The open turns are read first. Looked for by topic, they would be sought among all of a long topic's turns.
    `WITH open_turns AS MATERIALIZED (
       SELECT * FROM turns WHERE holds_topic AND state = 'open' AND array_position($1::uuid[], topic_id) > 0)
     SELECT topics.id, topics.name, channel_id AS "channelId", channels.name AS channel, handle AS agent,
       ${topicWorkColumns}, (SELECT runners.name FROM topic_runners kept JOIN runners USING (agent_id)
         WHERE topic_id = topics.id AND agent_id = channels.agent_id AND runners.id = runner_id) AS runner,
       ${holding} AS held, ${topicTitleSql} AS title, ${unreadJson('$2::uuid')} AS unread,
       EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND state = 'open') AS asking,
       EXISTS (SELECT FROM asks WHERE topic_id = topics.id AND state = 'open' AND asks.agent_id = channels.agent_id
         AND waiting_turn_id IS NULL) AS "hasClosableAsk",
       ${handlesAmong(`SELECT agent_id FROM open_turns WHERE topic_id = topics.id`)} AS "workingAgents",
       ${handlesAmong(`SELECT agent_id FROM inbox_items WHERE topic_id = topics.id AND state = 'pending'`)} AS "awaitedAgents",
       ARRAY(SELECT DISTINCT message_id FROM inbox_items WHERE topic_id = topics.id AND ${isDroppedMessageSql}) AS "droppedMessageIds",
       EXISTS (SELECT FROM open_turns WHERE topic_id = topics.id) AS working,
       EXISTS (SELECT FROM open_turns WHERE topic_id = topics.id AND is_steerable) AS steerable,
       ARRAY(SELECT message_id FROM inbox_items item
         WHERE topic_id = topics.id AND state = 'pending' AND ${isPersonsMessageSql} AND EXISTS (
           SELECT FROM open_turns WHERE topic_id = topics.id AND agent_id = item.agent_id)
         ORDER BY position) AS "queuedMessageIds",
       (SELECT ${waitingJson} FROM waits WHERE ${holdsSql('channels.agent_id', 'topics.id')}
         AND (SELECT topic_id FROM turns WHERE id = trial_turn_id) IS DISTINCT FROM topics.id
         ORDER BY ${waitRankSql} LIMIT 1) AS waiting,
       usage, "turnsWithoutCost",
       budget_usd IS NOT NULL AS "hasOwnBudget",
       coalesce(budget_usd, (SELECT per_topic_usd FROM agents WHERE id = channels.agent_id))::float8 AS "budgetUsd",
       (SELECT json_build_object('pending', count(*) FILTER (WHERE state = 'pending'), 'parked', count(*) FILTER (WHERE state = 'parked'))
         FROM inbox_items WHERE topic_id = topics.id AND state IN ('pending', 'parked')) AS inbox,
       to_json(tools_listed_at) #>> '{}' AS "toolsListedAt", last_position::float8 AS "lastPosition",
       to_json(${activeAtSql}) #>> '{}' AS "updatedAt"
     FROM topics JOIN channels ON channels.id = channel_id JOIN accounts ON accounts.id = channels.agent_id,
       LATERAL (SELECT ${usageJson} AS usage, count(*) FILTER (WHERE cost_usd IS NULL)::int AS "turnsWithoutCost"
         FROM turn_usage WHERE topic_id = topics.id) spent
     WHERE topics.id = ANY ($1) ORDER BY array_position($1, topics.id)`,
    [ids, caller !== 'admin' && caller.kind === 'user' ? caller.id : null],
  );
  return rows;
}

export interface MessagePage extends PageRequest {
  /** Positions. With `after` the pages go on from the earliest messages, and otherwise back from the latest. */
  before?: number;
  after?: number;
}

/** Each page has its oldest first. */
export async function listMessages(
  db: Queryable,
  topicId: string,
  { before, after, ...page }: MessagePage,
): Promise<Page<PostedMessage>> {
  const order = { by: ['messages.position'], descending: after === undefined };
  const found = await readPage<PostedMessage & { onBehalfOf: string | null; ask: PostedMessage['ask'] | null }>(
    db,
    order,
    page,
    [topicId, before ?? Number.MAX_SAFE_INTEGER, after ?? 0],
    ({
      key,
      rest,
    }) => `SELECT ${key}, messages.id, position::float8, handle AS author, kind AS "authorKind", text, on_behalf_of AS "onBehalfOf",
       to_json(messages.created_at) #>> '{}' AS "createdAt", (SELECT ${askJson} FROM asks WHERE asks.id = messages.id) AS ask,
       nullif(starts_with(client_request_id, 'answer/'), false) AS "isAnswer"
     FROM messages JOIN accounts ON accounts.id = author_id
     WHERE topic_id = $1 AND position < $2::bigint AND position > $3::bigint ${rest}`,
  );
  if (order.descending) found.items.reverse();
  return mapPage(found, (row) => ({
    ...row,
    onBehalfOf: row.onBehalfOf ?? undefined,
    ask: row.ask ?? undefined,
    isAnswer: row.isAnswer ?? undefined,
  }));
}
