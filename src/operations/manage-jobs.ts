// The row is the truth. Its Schedule is changed before the commit, so a refusal by Temporal changes nothing. If the
// commit then fails, a sweep puts the Schedule right, and one with no row deletes itself when it fires.
import { type Client, isGrpcServiceError } from '@temporalio/client';
import { namedAgent } from '../accounts/agents.js';
import { messageOf, Refusal, Unavailable } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { dismissAlert } from '../platform/raise-alert.js';
import { promptly, within } from '../platform/temporal/deadline.js';
import { type Job, type NewJob, skipAlertId } from './job.js';
import { deleteSchedule, nextRunOf, syncSchedule } from './job-schedule.js';
import { listJobs, lockJob, lockNamedJob } from './jobs.js';

const invalidArgument = 3;

export function addJob(db: Database, temporal: Client, { name, agent, cron, timeZone, text }: NewJob): Promise<void> {
  return transaction(db, async (tx) => {
    const { rowCount } = await tx.query(
      'INSERT INTO jobs (name, agent_id, cron, time_zone, text) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING',
      [name, (await namedAgent(tx, agent, 'agent')).id, cron, timeZone, text],
    );
    if (rowCount === 0) throw new Refusal('conflict', `name: There is a job named ${name} already.`);
    const job = await lockNamedJob(tx, name);
    await askTemporal(temporal, async () => {
      await syncSchedule(temporal, job);
      if (await nextRunOf(temporal, job.id)) return;
      await deleteSchedule(temporal, job.id);
      throw new Refusal('invalid', 'cron: No date matches it.');
    });
  });
}

/** The times that pass while it is paused are not caught up. */
export function setJobPaused(db: Database, temporal: Client, name: string, paused: boolean): Promise<void> {
  return transaction(db, async (tx) => {
    await tx.query('UPDATE jobs SET is_paused = $2, handled_through = now() WHERE name = $1 AND is_paused <> $2', [
      name,
      paused,
    ]);
    const job = await lockNamedJob(tx, name);
    await askTemporal(temporal, () => syncSchedule(temporal, job));
  });
}

/** Its topics stay. */
export function removeJob(db: Database, temporal: Client, name: string): Promise<void> {
  return transaction(db, async (tx) => {
    const { id } = await lockNamedJob(tx, name);
    await tx.query('DELETE FROM jobs WHERE id = $1', [id]);
    await dismissAlert(tx, skipAlertId(name));
    await askTemporal(temporal, () => deleteSchedule(temporal, id));
  });
}

/** Gives each job its Schedule again, as after the loss of Temporal's namespace. */
export async function syncJobs(db: Database, temporal: Client): Promise<void> {
  for (const { id } of await listJobs(db)) {
    await transaction(db, async (tx) => {
      const job = await lockJob(tx, { id });
      if (job) await askTemporal(temporal, () => syncSchedule(temporal, job));
    });
  }
}

export async function describeJobs(db: Queryable, temporal: Client): Promise<Job[]> {
  return Promise.all(
    (await listJobs(db)).map(async ({ agentId: _agentId, handledThrough: _through, isRunning: _isRunning, ...job }) => {
      const next = job.paused
        ? undefined
        : await promptly(temporal, () => nextRunOf(temporal, job.id)).catch(() => undefined);
      return { ...job, nextRunAt: next?.toISOString() ?? null };
    }),
  );
}

function askTemporal(temporal: Client, call: () => Promise<void>): Promise<void> {
  return within(temporal, 8000, call).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof Error && isGrpcServiceError(error.cause) ? error.cause : undefined;
    if (Number(cause?.code) === invalidArgument) {
      const why = messageOf(cause);
      throw new Refusal(
        'invalid',
        `${/time zone/i.test(why) ? 'timeZone' : 'cron'}: Temporal does not take it. ${why}`,
      );
    }
    throw new Unavailable(`Temporal, which keeps the times of jobs, could not answer. ${messageOf(error)}`);
  });
}
