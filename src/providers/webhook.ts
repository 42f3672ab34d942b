import type { Provider } from './provider.js';

/** Why a genuine webhook is answered 200 and goes no further. */
export const dropReasons = {
  linear: ['stale_timestamp', 'unused_event', 'unused_action', 'unused_change', 'unwatched'],
  github: ['unused_event', 'unused_action', 'unwatched'],
} as const satisfies Record<Provider, readonly string[]>;

export interface Drop {
  drop: (typeof dropReasons)[Provider][number];
  detail: string;
}

/** Why a webhook is not answered 200, and what it is answered. */
export const rejections = {
  bad_signature: 400,
  bad_delivery_id: 400,
  malformed: 400,
  incomplete: 400,
  too_large: 413,
  no_secret: 503,
  not_held: 503,
  busy: 503,
} as const;

export type RejectionReason = keyof typeof rejections;

/** `handled`: held by Temporal, or dropped for a reason that needs no operator. */
export type WebhookOutcome = 'handled' | 'stale_timestamp' | RejectionReason;
