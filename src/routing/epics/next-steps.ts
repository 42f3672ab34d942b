import type { WorkflowsToWake } from '../../turns/turn.js';

/** What a graph's workflow does next: these calls to a provider, or with none, a wait. Null is the end of its run. */
export type NextSteps = { steps: ('readGraph' | 'startChildren' | 'restack')[]; waitMs?: number } | null;

export interface Advance {
  next: NextSteps;
  toWake: WorkflowsToWake;
}
