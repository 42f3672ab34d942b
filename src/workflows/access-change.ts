import type { Alert } from '../platform/alert.js';
import { quickActivities } from './activities.js';
import { show } from './show.js';

const { raiseAlert } = quickActivities;

/** Tells the operator that the app has lost access, and what to do. */
export async function accessChange(alert: Alert): Promise<void> {
  await raiseAlert(alert);
  show({ stage: 'done' }, `${alert.message} ${alert.remedy}`);
}
