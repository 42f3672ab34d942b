import { AlarmClock, CirclePause, Gauge, Hourglass, Link2, RotateCw, Wallet } from 'lucide-react';
import type { Waiting, WaitKind } from '../../client/index.js';
import type { Look } from '../parts/badge.js';
import { moment } from '../parts/time.js';

export const waitLooks: Record<WaitKind, Look> = {
  blocked: ['Blocked', 'muted', Link2],
  paused: ['Paused', 'warn', CirclePause],
  budget: ['Budget spent', 'warn', Wallet],
  turn_limit: ['At its turn limit', 'warn', Gauge],
  deferred: ['Deferred', 'warn', Hourglass],
  retry: ['Waiting to retry', 'warn', RotateCw],
  reminder: ['Reminder', 'muted', AlarmClock],
};

/** What it waits for, and until when. */
export function waitLook(waiting: Waiting): Look {
  const [label, tone, icon] = waitLooks[waiting.kind];
  return [`${label} · ${waitEnd(waiting)}`, tone, icon];
}

export function waitEnd({ kind, until, nextTryAt }: Waiting): string {
  if (until && kind === 'reminder') return `due ${moment(until)}`;
  if (until && kind !== 'retry') return `until ${moment(until)}`;
  if (nextTryAt) return `next try ${moment(nextTryAt)}`;
  if (kind === 'blocked') return 'until its blockers are done';
  if (kind === 'paused') return 'until resumed';
  return kind === 'budget' ? 'until it is raised' : 'next try is due';
}
