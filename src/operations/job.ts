import { z } from 'zod';
import type { Topic } from '../conversations/topic.js';

export interface NewJob {
  name: string;
  agent: string;
  cron: string;
  timeZone: string;
  text: string;
}

export interface Job extends NewJob {
  id: string;
  paused: boolean;
  /** Null while it is paused, or if Temporal cannot say. */
  nextRunAt: string | null;
  lastRun: { topic: Topic; at: string } | null;
  /** When a run was last left out because the one before it had not finished. The next run clears it. */
  skippedAt: string | null;
}

const cronHelp = 'Give minute, hour, day of month, month and day of week, such as "0 3 * * 1-5".';

/** Temporal checks each field's range. It would also take seconds, a zone and a comment, which are refused here. */
export const cronLine = z
  .string(cronHelp)
  .max(200)
  .transform((text) => text.trim().split(/\s+/))
  .refine((fields) => fields.length === 5 && fields.every((field) => /^[\w*,/-]+$/.test(field)), {
    error: cronHelp,
    abort: true,
  })
  .refine(
    (fields) => fields[2] === '*' || fields[4] === '*',
    'Give a day of month or a day of week, not both: cron runs on either, and Temporal only when both match.',
  )
  .transform((fields) => fields.join(' '));

export const timeZoneName = z
  .string()
  .max(100)
  .transform((name, context) => {
    try {
      const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
      // Temporal's list is case-sensitive, and Node answers some current names with their former ones.
      return known.toLowerCase() === name.toLowerCase() ? known : name;
    } catch {
      context.addIssue({
        code: 'custom',
        message: 'This time zone is unknown. Give an IANA name, such as Europe/Berlin, or UTC.',
      });
      return z.NEVER;
    }
  });

/** Such as `nightly 2026-03-01 03:00`, by the job's own clock. */
export function runName({ name, timeZone }: Pick<NewJob, 'name' | 'timeZone'>, at: Date): string {
  return `${name} ${at.toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' })}`;
}

/** What to do when a job's Schedule fires. After an outage it fires for times long past, of which only one runs. */
export function onSchedule(
  job: { paused: boolean; handledThrough: Date; isRunning: boolean },
  dueAt: Date,
): 'run' | 'skip' | 'ignore' {
  if (job.paused || dueAt <= job.handledThrough) return 'ignore';
  return job.isRunning ? 'skip' : 'run';
}

export const skipAlertId = (jobName: string): string => `job-skipped-${jobName}`;
