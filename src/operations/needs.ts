import { topicUrl } from '../conversations/topic.js';
import { topicJson } from '../conversations/topics.js';
import type { Queryable } from '../platform/postgres/database.js';
import type { Need, NeedKind } from '../platform/shared/needs.js';
import { shorten } from '../platform/text.js';
import { codeProvider } from '../providers/provider.js';
import { amongOpenSql, readinessColumns, withOwnCursors } from '../subscriptions/read-readiness.js';
import { type ReadinessFacts, readinessOf } from '../subscriptions/readiness.js';
import { artifactName } from '../subscriptions/subscription.js';

// Needs are derived from the rows that cause them, so no way of making or ending one can forget to say so.

const mostOfEachKind = 1000;

/** SQL over `alerts`: it says what the need of a wait says already. */
const repeatsWait = `alerts.id LIKE 'long-wait-%' OR alerts.id LIKE 'turn-limit-%' OR alerts.id IN (
  SELECT coalesce('budget-topic-' || left(topic_id::text, 8), 'budget-month-' || handle)
  FROM waits JOIN accounts ON accounts.id = agent_id WHERE waits.kind = 'budget')`;

const atTime = (column: string): string => `'/' || floor(extract(epoch FROM ${column}) * 1000)`;
const cappedAt = 'coalesce(capped_at, topics.created_at)';

/** Each gives a key within its kind, a title with `%s` for the agent, the detail, the agent, the topic, and since when. */
const sources: Record<Exclude<NeedKind, 'ready'>, string> = {
  ask: `SELECT id::text, CASE WHEN waiting_turn_id IS NULL THEN '%s has a question' ELSE '%s asks for permission' END,
      questions #>> '{0,text}', agent_id, topic_id, created_at
    FROM asks WHERE state = 'open'`,
  parked: `SELECT concat_ws('/', item.id, turn_id), 'Work of %s is parked', coalesce(error, 'It used up its attempts.'),
      item.agent_id, item.topic_id, coalesce(ended_at, item.created_at)
    FROM inbox_items item LEFT JOIN turns ON turns.id = turn_id WHERE item.state = 'parked'`,
  budget: `SELECT id::text, 'A budget of %s is spent', reason, agent_id, topic_id, created_at
    FROM waits WHERE kind = 'budget'`,
  turn_limit: `SELECT id::text, 'A topic of %s is at its turn limit', reason, agent_id, topic_id, created_at
    FROM waits WHERE kind = 'turn_limit'`,
  cap: `SELECT topics.id || ${atTime(cappedAt)}, 'A topic of %s is held at its cap',
      'Agents and bots caused too many turns in a row. A word from a person resumes it.', agent_id, topics.id, ${cappedAt}
    FROM topics JOIN channels ON channels.id = channel_id WHERE is_at_cap AND NOT is_stopped`,
  // One for each agent, as its alert is, and dismissed with that.
  long_wait: `SELECT DISTINCT ON (agent_id) agent_id || ${atTime('first_raised_at')}, 'Work of %s has a long wait',
      message, agent_id, topic_id, first_raised_at
    FROM waits JOIN accounts ON accounts.id = agent_id JOIN alerts ON alerts.id = 'long-wait-' || handle
    WHERE is_alerted ORDER BY agent_id, topic_id IS NOT NULL, waits.created_at`,
  alert: `SELECT id || ${atTime('first_raised_at')}, 'Doorsill has raised an alert', message, NULL::uuid, NULL::uuid, first_raised_at
    FROM alerts WHERE NOT (${repeatsWait})`,
};

const fromSources = Object.entries(sources).map(
  ([kind, source]) =>
    `(SELECT '${kind}' AS kind, * FROM (${source}) source (key, title, detail, agent_id, topic_id, since)
      ORDER BY since DESC LIMIT ${mostOfEachKind})`,
);

type Found = Omit<Need, 'path'> & { homeChannelId?: string | null };

/** All that people are needed for now, oldest first. */
export async function listNeeds(db: Queryable): Promise<Need[]> {
  const { rows } = await db.query<Found>(
    `SELECT need.kind, key, format(title, handle) AS title, left(detail, 2000) AS detail, handle AS agent,
       (SELECT ${topicJson} FROM topics WHERE id = topic_id) AS topic, to_json(since) #>> '{}' AS since,
       (SELECT id FROM channels WHERE agent_id = need.agent_id AND channels.kind = 'home') AS "homeChannelId"
     FROM (${fromSources.join(' UNION ALL ')}) need LEFT JOIN accounts ON accounts.id = agent_id`,
  );
  return [...rows, ...(await findReady(db))].map(asNeed).sort(oldestFirst);
}

/** Postgres's times are finer than a `Date`'s. */
function oldestFirst(a: Need, b: Need): number {
  return Date.parse(a.since) - Date.parse(b.since) || (a.since < b.since ? -1 : 1);
}

/** One for each head, so a pull request that is ready again after a mere comment is no news. */
async function findReady(db: Queryable): Promise<Found[]> {
  const { rows } = await db.query<ReadinessFacts & Pick<Found, 'agent' | 'topic' | 'since'> & { cursorId: string }>(
    `SELECT ${readinessColumns}, cursor_id AS "cursorId", handle AS agent,
       (SELECT ${topicJson} FROM topics WHERE id = own.topic_id) AS topic,
       to_json(greatest(head_seen_at, own.created_at)) #>> '{}' AS since
     FROM ${withOwnCursors} JOIN accounts ON accounts.id = own.agent_id
     WHERE ${amongOpenSql()} ORDER BY own.created_at DESC LIMIT ${mostOfEachKind}`,
  );
  return rows.flatMap(({ agent, topic, since, cursorId, ...facts }) => {
    if (readinessOf(facts)?.state !== 'ready') return [];
    const { address, title = '', head } = facts.snapshot.fields;
    const [key, detail] = [`${topic?.id}/${cursorId}/${head}`, `${artifactName(codeProvider, address)} ${title}`];
    return { kind: 'ready', key, title: `A pull request of ${agent} is ready to merge`, detail, agent, topic, since };
  });
}

function asNeed({ homeChannelId, ...found }: Found): Need {
  const { kind, key, detail, topic } = found;
  const withNoTopic = homeChannelId ? `/channels/${homeChannelId}` : '/operations';
  return {
    ...found,
    key: `${kind}/${key}`,
    detail: shorten(detail.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim(), 300),
    path: topic ? topicUrl('', topic) : withNoTopic,
  };
}
