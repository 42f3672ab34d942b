// Reads a period's facts. Each query enters by an index on time, and reads only tables that are never pruned.
import type { Queryable } from '../../platform/postgres/database.js';
import type { Fact, Span } from './fact.js';

const within = (time: string): string => `${time} >= $1 AND ${time} < $2`;
const epochMs = (time: string): string => `floor(extract(epoch FROM ${time}) * 1000)`;

const pullColumns = `topic_id, first_agent_id AS agent_id, own.created_at AS linked_at, id, repo, opened_at, closed_at,
  snapshot #>> '{fields,state,state}' AS state`;

// Each LIMIT also keeps the planner from a join that would read every pull request.
/** Of several topics that own a pull request, it counts for the first. */
const pulls = `(SELECT ${pullColumns} FROM forge_artifact_cursors cursor, LATERAL (
    SELECT * FROM topic_pull_requests WHERE cursor_id = cursor.id ORDER BY created_at, topic_id LIMIT 1) own
  WHERE kind = 'pull_request')`;
/** All that the topic of `pull` owns. */
const pullsOfTopic = `(SELECT ${pullColumns} FROM topic_pull_requests own, LATERAL (
    SELECT * FROM forge_artifact_cursors WHERE id = cursor_id LIMIT 1) cursor
  WHERE topic_id = pull.topic_id)`;

/** A code host's times are whole seconds. */
const topicStart = `(SELECT date_trunc('second', created_at) FROM topics WHERE id = pull.topic_id)`;
const secondsTo = (time: string): string =>
  `CASE WHEN ${time} >= ${topicStart} THEN extract(epoch FROM ${time} - ${topicStart}) END`;

/** The turn that linked a pull request is one of its turns, even if the merge came first. */
const lastTurnBy = (pull: string): string => `greatest(${pull}.closed_at, ${pull}.linked_at)`;

const spending = `'turns', count(*), 'turnsWithoutCost', count(*) FILTER (WHERE cost_usd IS NULL), 'costUsd', sum(cost_usd)`;

/** Each gives a topic, an agent, a pull request's repository, a time, and what else its kind of fact has. */
const sources: Record<Fact['kind'], string> = {
  taken: `SELECT topic_id, agent_id, NULL, started_at, '{}'::jsonb FROM first_turns WHERE ${within('started_at')}`,
  opened: `SELECT topic_id, agent_id, repo, opened_at, jsonb_build_object('seconds', CASE WHEN pull.id = (
        SELECT id FROM ${pullsOfTopic} other WHERE opened_at >= ${topicStart}
        ORDER BY opened_at, id LIMIT 1) THEN ${secondsTo('opened_at')} END)
    FROM ${pulls} pull WHERE ${within('opened_at')}`,
  merged: `SELECT topic_id, agent_id, repo, closed_at, (
        SELECT jsonb_build_object('seconds', ${secondsTo('closed_at')}, 'followsMerge', earlier.through IS NOT NULL, ${spending})
        FROM turn_usage WHERE topic_id = pull.topic_id
          AND started_at > coalesce(earlier.through, '-infinity') AND started_at <= ${lastTurnBy('pull')})
    FROM ${pulls} pull, LATERAL (
      SELECT max(${lastTurnBy('other')}) AS through FROM ${pullsOfTopic} other
      WHERE state = 'merged' AND (closed_at, id) < (pull.closed_at, pull.id)) earlier
    WHERE state = 'merged' AND ${within('closed_at')}`,
  closed: `SELECT topic_id, agent_id, repo, closed_at, '{}'::jsonb FROM ${pulls} pull
    WHERE state = 'closed' AND ${within('closed_at')}`,
  // A day is the shortest step of a series, so a day's turns can be one fact.
  spent: `SELECT topic_id, agent_id, NULL, min(started_at), jsonb_build_object(${spending}) FROM turn_usage
    WHERE ${within('started_at')} GROUP BY topic_id, agent_id, date_trunc('day', started_at, 'UTC')`,
  waited: `SELECT topic_id, agent_id, NULL, lower(during),
      jsonb_build_object('reason', reason, 'until', ${epochMs('coalesce(upper(during), now())')})
    FROM waits_for_people WHERE during && tstzrange($1, $2)`,
};

/** Those that were chosen for it, those that its agents worked in, and those of its pull requests. */
const topicRepos = `ARRAY(SELECT unnest(repos) FROM topics WHERE id = fact.topic_id
  UNION SELECT unnest(repos) FROM topic_runners WHERE topic_id = fact.topic_id
  UNION SELECT repo FROM visited_pull_requests WHERE topic_id = fact.topic_id
  UNION SELECT (SELECT repo FROM forge_artifact_cursors WHERE id = cursor_id) FROM topic_pull_requests WHERE topic_id = fact.topic_id)`;

export async function readFacts(db: Queryable, { since, until }: Span, agent: string | undefined): Promise<Fact[]> {
  const facts: Fact[][] = [];
  for (const [kind, source] of Object.entries(sources)) {
    const { rows } = await db.query<{ fact: Fact }>(
      `SELECT detail || jsonb_build_object('kind', $4::text, 'topicId', topic_id, 'agent', handle, 'at', ${epochMs('at')},
         'repos', CASE WHEN repo IS NULL THEN ${topicRepos} ELSE ARRAY[repo] END) AS fact
       FROM (${source}) fact (topic_id, agent_id, repo, at, detail) JOIN accounts ON accounts.id = agent_id
       WHERE $3::text IS NULL OR handle = $3`,
      [new Date(since), new Date(until), agent, kind],
    );
    facts.push(rows.map(({ fact }) => fact));
  }
  return facts.flat();
}

/** Before this time, only waits for answers were recorded. */
export async function readWaitsRecordedFrom(db: Queryable): Promise<number> {
  const { rows } = await db.query<{ time: Date | null }>('SELECT waits_recorded_from AS time FROM installation');
  return rows[0]?.time?.getTime() ?? -Infinity;
}
