import type { Priority } from '@temporalio/common';
import type { Labels } from './search-attributes.js';
import { type StartOptions, startOptions } from './start-options.js';

/**
 * When a queue has a backlog, Temporal hands out the lowest `priorityKey` first. Workflows that are started in no lane
 * have its default of 3, and one share between them.
 */
const lanes = {
  /** It finds the prompts that have waited longest, in many small steps, and each would wait out a whole backlog. */
  sweep: { queue: 'sessions', priorityKey: 1 },
  /** One for each agent or provider. It ends waits, so behind a backlog it would hold prompts past their time. */
  timers: { queue: 'sessions', priorityKey: 1 },
  /** What a person has said, and turns, since one that has failed holds its topic until its workflow has run. */
  prompts: { queue: 'sessions', priorityKey: 2 },
  sessions: { queue: 'sessions', priorityKey: 3 },
  forge: { queue: 'forge', priorityKey: 3 },
  /** The events of a subject that has more than its share. */
  floods: { queue: 'forge', priorityKey: 5 },
} as const;

export type Lane = keyof typeof lanes;

/** For work that can come in floods. Within a lane, each `party` gets an equal share, however much it has waiting. */
export function laneOptions(
  lane: Lane,
  workflowId: string,
  summary: string,
  labels: Labels,
  party = lane === 'prompts' ? lastingParty(labels) : (labels.artifact ?? workflowId),
): StartOptions & { priority: Priority } {
  const { queue, priorityKey } = lanes[lane];
  // Temporal refuses a key of over 64 bytes. Names differ most at their ends.
  const fairnessKey = party.slice(-64).replace(/[^ -~]/g, '?');
  return { ...startOptions(queue, workflowId, summary, labels), priority: { priorityKey, fairnessKey } };
}

/**
 * The agent, or else the team or repository. Temporal serves each party once a round, and a new one joins the round
 * under way. If each issue were one, no round would end while delegations pour in, and every follow-up would starve.
 */
function lastingParty({ agent, artifact, provider }: Labels): string {
  if (agent) return `@${agent}`;
  return artifact?.match(/^(.+)[-#]\d{1,9}$/)?.[1] ?? provider ?? 'others';
}
