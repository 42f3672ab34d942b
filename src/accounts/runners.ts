import { prepared, type Queryable } from '../platform/postgres/database.js';
import type { Runner, RunnerAbout } from './runner.js';

/** Time enough for a runner that is restarting, or that shared an outage with another, to be heard from. */
const mostGraceSeconds = 10;

const graceSeconds = (leaseSeconds: number): number => Math.min(leaseSeconds, mostGraceSeconds);

/** A runner counts as alive for a lease from each sign of it. */
export async function noteRunner(
  db: Queryable,
  agentId: string,
  { id, name, repos, profiles }: RunnerAbout & { id: string },
  leaseSeconds: number,
): Promise<void> {
  await db.query(
    prepared(`INSERT INTO runners AS known (agent_id, id, name, repos, profiles, alive_until)
     VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))
     ON CONFLICT (agent_id, id) DO UPDATE SET
       name = $3,
       repos = $4,
       profiles = $5,
       alive_until = excluded.alive_until,
       patient_until = CASE WHEN known.alive_until < now() AND EXISTS (
           SELECT FROM runners other WHERE agent_id = $1 AND id <> $2 AND alive_until > known.alive_until - make_interval(secs => $6))
         THEN now() + make_interval(secs => $7) ELSE known.patient_until END`),
    [agentId, id, name, repos, profiles, leaseSeconds, graceSeconds(leaseSeconds)],
  );
}

/** Its topics go to other runners shortly, unless it is back by then. */
export async function noteLeaving(db: Queryable, agentId: string, id: string, leaseSeconds: number): Promise<void> {
  await db.query(
    `WITH leaving AS (
       UPDATE runners SET alive_until = least(alive_until, now() + make_interval(secs => $3)) WHERE agent_id = $1 AND id = $2)
     SELECT pg_notify('wake_ups', $1::uuid::text)`,
    [agentId, id, graceSeconds(leaseSeconds)],
  );
}

export async function listLiveRunners(db: Queryable, agentId?: string): Promise<Runner[]> {
  const { rows } = await db.query<Runner>(
    `SELECT handle AS agent, runners.id, name, repos, profiles FROM runners JOIN accounts ON accounts.id = agent_id
     WHERE alive_until > now() AND removed_at IS NULL AND agent_id = coalesce($1, agent_id) ORDER BY handle, name, runners.id`,
    [agentId],
  );
  return rows;
}

/** SQL: until when the topic is kept for a runner other than `runnerId`, which may be null. Null if it is not. */
export function keptElsewhereSql(agentId: string, topicId: string, runnerId: string): string {
  return `(SELECT greatest(other.alive_until, (SELECT patient_until FROM runners WHERE agent_id = ${agentId} AND id = ${runnerId}))
    FROM topic_runners kept JOIN runners other ON other.agent_id = kept.agent_id AND other.id = kept.runner_id
    WHERE kept.topic_id = ${topicId} AND kept.agent_id = ${agentId} AND kept.runner_id IS DISTINCT FROM ${runnerId})`;
}

export async function keepTopicWith(
  db: Queryable,
  { agentId, topicId, runnerId }: { agentId: string; topicId: string; runnerId: string },
  repos: string[],
): Promise<void> {
  await db.query(
    'INSERT INTO topic_runners VALUES ($1, $2, $3, $4) ON CONFLICT (topic_id, agent_id) DO UPDATE SET runner_id = $3, repos = $4',
    [topicId, agentId, runnerId, repos],
  );
}
