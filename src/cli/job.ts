import type { Job } from '../client/index.js';
import { shorten, utcMinute } from '../platform/text.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, printList } from './print.js';

export async function add(
  name: string,
  text: string,
  { json, ...flags }: OutputFlags & Pick<Job, 'agent' | 'cron' | 'timeZone'>,
): Promise<void> {
  const job = await callServer((client) => client.addJob({ ...flags, name, text }));
  print(job, { json }, `Added ${job.name}. Its first run: ${nextRun(job)}.`);
}

export async function list(flags: OutputFlags): Promise<void> {
  const jobs = await callServer((client) => client.listJobs());
  printList(jobs, flags, 'No jobs. Add one with `doorsill job add`.', [
    ['JOB', 'AGENT', 'CRON', 'ZONE', 'NEXT RUN', 'LAST RUN', 'TASK'],
    ...jobs.map((job) => [
      job.name,
      `@${job.agent}`,
      job.cron,
      job.timeZone,
      nextRun(job),
      lastRun(job),
      shorten(job.text, 50),
    ]),
  ]);
}

export async function pause(name: string): Promise<void> {
  await callServer((client) => client.pauseJob(name));
  console.log(`Paused ${name}.`);
}

export async function resume(name: string): Promise<void> {
  await callServer((client) => client.resumeJob(name));
  console.log(`Resumed ${name}.`);
}

export async function run(name: string): Promise<void> {
  const { topicId } = await callServer((client) => client.runJob(name));
  console.log(`It runs in topic ${topicId}.`);
}

export async function remove(name: string): Promise<void> {
  await callServer((client) => client.removeJob(name));
  console.log(`Removed ${name}. Its topics stay.`);
}

function nextRun({ paused, nextRunAt }: Job): string {
  if (paused) return 'paused';
  return nextRunAt ? utcMinute(nextRunAt) : 'unknown';
}

function lastRun({ lastRun, skippedAt }: Job): string {
  if (!lastRun) return 'none';
  return `${utcMinute(lastRun.at)}${skippedAt ? ', unfinished when the next was due' : ''}`;
}
