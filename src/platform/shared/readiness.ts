// The states that a topic's own open pull request can be in.

export const readinessStates = ['working', 'waiting_for_checks', 'waiting_for_review', 'ready'] as const;

export interface Readiness {
  state: (typeof readinessStates)[number];
  reason: string;
}

export const readinessWords: Record<Readiness['state'], string> = {
  working: 'the agent is working',
  waiting_for_checks: 'waiting for checks',
  waiting_for_review: 'waiting for review',
  ready: 'ready to merge',
};
