// The states of an epic and of the issues in it.

export const epicStates = ['proposed', 'running', 'stopped', 'refused', 'ended'] as const;
export type EpicState = (typeof epicStates)[number];

export const childStates = [
  'blocked',
  'queued',
  'working',
  'in_review',
  'taken',
  'parent',
  'stopped',
  'failed',
  'cancelled',
  'skipped',
  'done',
] as const;
export type ChildState = (typeof childStates)[number];

export const childStateWords: Record<ChildState, string> = {
  blocked: 'Blocked',
  queued: 'Queued',
  working: 'Working',
  in_review: 'In review',
  taken: 'Left to others',
  parent: 'Has sub-issues',
  stopped: 'Stopped',
  failed: 'Failed',
  cancelled: 'Cancelled',
  skipped: 'Left out',
  done: 'Done',
};

/** Whether a person can have the epic go on without a child in this state. */
export function canSkip(state: ChildState): boolean {
  return state === 'failed' || state === 'cancelled' || state === 'taken';
}
