import { deleteSchedule } from '../operations/job-schedule.js';
import { runScheduledJob } from '../operations/run-job.js';
import type { Dependencies } from './dependencies.js';

export interface JobActivities {
  /** Returns whether a run began. Safe to repeat: a time that has been dealt with is ignored. */
  runJob(jobId: string, dueAt: string): Promise<boolean>;
}

export function createJobActivities({ db, temporal, log }: Dependencies): JobActivities {
  return {
    async runJob(jobId, dueAt) {
      const outcome = await runScheduledJob(db, jobId, new Date(dueAt));
      if (outcome === 'removed') await deleteSchedule(temporal, jobId);
      log[outcome === 'skip' ? 'warn' : 'info']({ jobId, dueAt, outcome }, 'Job due');
      return outcome === 'run';
    },
  };
}
