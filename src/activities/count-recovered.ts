import type { Alert } from '../platform/alert.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { addRecovered } from '../subscriptions/sweeps.js';
import type { Dependencies } from './dependencies.js';

/** What has proved to be lost so far. It goes from one run to the next. */
export interface Recovered {
  kinds: string[];
  summaries: string[];
}

/** Adds it to the sweep and raises the alert. False if there is none, or the workflow run `runId` has been counted. */
export async function countRecovered(
  { db, log }: Pick<Dependencies, 'db' | 'log'>,
  sweepId: number,
  runId: string,
  { kinds, summaries }: Recovered,
  alertFor: (count: number) => Alert,
): Promise<boolean> {
  if (kinds.length === 0) return false;
  const alert = alertFor(kinds.length);
  await raiseAlert(db, alert);
  const isNew = await addRecovered(db, sweepId, runId, kinds.length, summaries);
  if (isNew) log.warn({ alert: alert.id, sweepId }, `${alert.message} ${alert.remedy}`);
  return isNew;
}
