import { setCurrentDetails, upsertSearchAttributes } from '@temporalio/workflow';
import { labelPairs, type Labels } from '../platform/temporal/search-attributes.js';

/** Tells the Temporal UI where the running workflow stands, and why. */
export function show(labels: Labels, details = ''): void {
  upsertSearchAttributes(labelPairs(labels));
  setCurrentDetails(details);
}
