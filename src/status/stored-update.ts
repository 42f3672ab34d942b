// Rows, metrics and timelines name kinds as the first release did, so that its workers can send what this one queues.
import type { Phase } from './next-move.js';
import { acknowledgement, type StatusUpdate, type UpdateKind } from './update.js';

export type StoredKind =
  'thought' | 'action' | 'news' | 'elicitation' | 'response' | 'error' | 'link' | 'plan' | 'start_issue' | 'prompt';

export interface StoredUpdate {
  cause: string;
  kind: StoredKind;
  body: string;
  detail: StatusUpdate['detail'] & { stopped?: true };
}

const storedKinds: Record<UpdateKind, StoredKind> = {
  received: 'thought',
  progress: 'thought',
  waiting: 'response',
  working: 'action',
  plan: 'plan',
  question: 'elicitation',
  pull_request: 'news',
  held: 'news',
  answer: 'response',
  stopped: 'response',
  error: 'error',
  link: 'link',
  started: 'start_issue',
  prompt: 'prompt',
};

const usualKinds: Record<StoredKind, UpdateKind> = {
  thought: 'progress',
  action: 'working',
  plan: 'plan',
  elicitation: 'question',
  news: 'pull_request',
  response: 'answer',
  error: 'error',
  link: 'link',
  start_issue: 'started',
  prompt: 'prompt',
};

/** SQL over `origin_updates`: it is not an aside. */
export const setsStateSql = `kind NOT IN ('link', 'plan', 'start_issue')`;
/** SQL over `origin_updates`: it closes its origin. */
export const closesSql = `kind IN ('response', 'error')`;

export function toStored({ cause, kind, body, detail = {} }: StatusUpdate): StoredUpdate {
  return { cause, kind: storedKinds[kind], body, detail: kind === 'stopped' ? { ...detail, stopped: true } : detail };
}

/** Once it is sent, news is stored as what it did to the origin: closed it, or left it open. */
export function kindAsSent(update: StatusUpdate): StoredKind {
  if (update.isLast === undefined) return storedKinds[update.kind];
  return update.isLast ? 'response' : 'action';
}

export function fromStored({ cause, kind, body, detail: { stopped, ...detail } }: StoredUpdate): StatusUpdate {
  const as = (kind: UpdateKind): StatusUpdate => ({ cause, kind, body, detail });
  if (stopped) return as('stopped');
  if (cause === acknowledgement.cause) return as('received');
  if (cause.startsWith('wait/') && kind === 'response') return as('waiting');
  if (cause.startsWith('pull/')) return as('pull_request');
  return as(cause.startsWith('cap/') ? 'held' : usualKinds[kind]);
}

/** The state in which an update that was sent leaves its origin. */
export function phaseAfter(kind: StoredKind): Phase {
  if (kind === 'response' || kind === 'error') return 'closed';
  if (kind === 'elicitation') return 'asking';
  return kind === 'prompt' ? 'prompted' : 'active';
}
