import { topicJson } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import type { Queryable, Transaction } from '../platform/postgres/database.js';
import type { Job } from './job.js';

export interface StoredJob extends Omit<Job, 'nextRunAt'> {
  agentId: string;
  handledThrough: Date;
  /** Its last run's topic has a turn open, or a message that waits for one. */
  isRunning: boolean;
}

const selectJobs = `SELECT jobs.id, jobs.name, agent_id AS "agentId", (SELECT handle FROM accounts WHERE id = agent_id) AS agent,
    cron, time_zone AS "timeZone", text, is_paused AS paused, handled_through AS "handledThrough",
    to_json(skipped_at) #>> '{}' AS "skippedAt",
    (SELECT json_build_object('topic', ${topicJson}, 'at', topics.created_at) FROM topics WHERE id = last_topic_id) AS "lastRun",
    EXISTS (SELECT FROM inbox_items WHERE topic_id = last_topic_id
      AND (state = 'leased' OR (state = 'pending' AND message_id IS NOT NULL))) AS "isRunning"
  FROM jobs`;

export async function listJobs(db: Queryable): Promise<StoredJob[]> {
  return (await db.query<StoredJob>(`${selectJobs} ORDER BY jobs.name`)).rows;
}

export async function lockJob(tx: Transaction, key: { id: string } | { name: string }): Promise<StoredJob | undefined> {
  const [where, value] = 'id' in key ? ['jobs.id = $1', key.id] : ['jobs.name = $1', key.name];
  // Two statements, so that the second sees the run of whoever held the lock.
  await tx.query(`SELECT FROM jobs WHERE ${where} FOR NO KEY UPDATE`, [value]);
  return (await tx.query<StoredJob>(`${selectJobs} WHERE ${where}`, [value])).rows[0];
}

export async function lockNamedJob(tx: Transaction, name: string): Promise<StoredJob> {
  const job = await lockJob(tx, { name });
  if (!job) throw new Refusal('not-found', `There is no job named ${name}.`);
  return job;
}
