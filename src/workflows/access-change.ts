import type { Alert } from '../providers/linear/alerts.js';
import { show } from './show.js';
import { step } from './activities.js';

/** Tells the operator that the app has lost access, and what to do. */
export async function accessChange(alert: Alert): Promise<void> {
  await step((run) => run.raiseAlert(alert));
  show({ stage: 'done' }, `${alert.message} ${alert.remedy}`);
}
