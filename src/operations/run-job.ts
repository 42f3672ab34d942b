import { getAgent } from '../accounts/agents.js';
import { postAsDoorsill } from '../conversations/notices.js';
import { quote } from '../conversations/quote.js';
import { getOrCreateTopic, getTopic, unusedTopicName } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Transaction, transaction } from '../platform/postgres/database.js';
import { dismissAlert, raiseAlert } from '../platform/raise-alert.js';
import { onSchedule, runName, skipAlertId } from './job.js';
import { lockJob, lockNamedJob, type StoredJob } from './jobs.js';

/** What a job's Schedule does each time it fires. Safe to repeat: a time that has been dealt with is ignored. */
export function runScheduledJob(db: Database, id: string, dueAt: Date): Promise<'run' | 'skip' | 'ignore' | 'removed'> {
  return transaction(db, async (tx) => {
    const job = await lockJob(tx, { id });
    if (!job) return 'removed';
    const action = onSchedule(job, dueAt);
    if (action === 'ignore') return action;
    await tx.query('UPDATE jobs SET handled_through = greatest(now(), $2) WHERE id = $1', [id, dueAt]);
    if (action === 'run') await beginRun(tx, job);
    else await skipRun(tx, job);
    return action;
  });
}

/** Also while it is paused. Returns the run's topic. */
export function runJobNow(db: Database, name: string): Promise<string> {
  return transaction(db, async (tx) => {
    const job = await lockNamedJob(tx, name);
    if (!job.isRunning) return beginRun(tx, job);
    throw new Refusal(
      'conflict',
      `Its last run has not finished. Wait for it, or stop the topic ${job.lastRun?.topic.name}.`,
    );
  });
}

async function skipRun(tx: Transaction, { id, name, lastRun }: StoredJob): Promise<void> {
  await tx.query('UPDATE jobs SET skipped_at = now() WHERE id = $1', [id]);
  await raiseAlert(tx, {
    id: skipAlertId(name),
    message: `The job ${name} has skipped a run, because its last one has not finished.`,
    remedy: `See what holds the topic ${lastRun?.topic.name}, or stop it.`,
  });
}

async function beginRun(tx: Transaction, job: StoredJob): Promise<string> {
  const { homeChannelId } = await getAgent(tx, job.agentId);
  const topicId = await getOrCreateTopic(
    tx,
    homeChannelId,
    await unusedTopicName(tx, homeChannelId, runName(job, new Date())),
  );
  await postAsDoorsill(tx, await getTopic(tx, topicId), {
    clientRequestId: `job/${topicId}`,
    text: `The scheduled job ${job.name} is due. An admin gave it this task:\n${quote(job.text, { from: 'an admin' })}`,
  });
  await tx.query('UPDATE jobs SET last_topic_id = $2, skipped_at = NULL WHERE id = $1', [job.id, topicId]);
  await dismissAlert(tx, skipAlertId(job.name));
  return topicId;
}
