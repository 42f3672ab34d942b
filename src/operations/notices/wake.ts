import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { messageOf } from '../../platform/failures.js';
import type { Database } from '../../platform/postgres/database.js';
import { changesKey, type WakeUps } from '../../platform/postgres/wake-ups.js';
import { laneOptions } from '../../platform/temporal/lanes.js';
import { wakeWorkflow } from '../../platform/temporal/wake-workflow.js';
import { listDestinations, noticeTransaction } from './destinations.js';
import { recordNeeds } from './gather.js';

/**
 * Records what is needed now, and wakes each destination that has news. One with a notice on its way looks for more
 * when that ends, so a long outage adds no signals to its history. Only a sweep wakes it, in case its workflow is lost.
 */
export async function wakeDestinations(db: Database, temporal: Client, { isSweep = false } = {}): Promise<void> {
  if ((await listDestinations(db)).length === 0) return;
  await noticeTransaction(db, recordNeeds);
  const { rows } = await db.query<{ id: string; kind: string }>(
    `SELECT id, kind FROM notice_destinations destination
     WHERE CASE WHEN EXISTS (SELECT FROM notices WHERE destination_id = destination.id) THEN $1 ELSE EXISTS (
       SELECT FROM destination_needs WHERE destination_id = destination.id AND state = 'new' AND ended_at IS NULL) END`,
    [isSweep],
  );
  for (const { id, kind } of rows) {
    const options = laneOptions('forge', `notices/${id}`, `Notices for a ${kind} destination`, { stage: 'waiting' });
    await wakeWorkflow(temporal, 'notices', options, id);
  }
}

interface Watching {
  db: Database;
  temporal: Client;
  wakeUps: WakeUps;
  stopping: AbortSignal;
}

const restMs = { usual: 1000, afterFailure: 10_000 };

/** Wakes destinations at most once a second, after any change that Postgres announces. Resolves when the server stops. */
export async function watchNeeds(
  { db, temporal, wakeUps, stopping }: Watching,
  warn: (message: string) => void,
): Promise<void> {
  let unwatch: (() => void) | undefined;
  let hasChanged = true;

  function onChange(change?: string): void {
    // A turn's log makes no need.
    if (!change?.startsWith('log/')) hasChanged = true;
    if (change !== undefined) return;
    // The listening connection was lost.
    unwatch?.();
    unwatch = undefined;
  }

  async function look(): Promise<number> {
    try {
      unwatch ??= await wakeUps.watch(changesKey, onChange);
      hasChanged = false;
      await wakeDestinations(db, temporal);
      return restMs.usual;
    } catch (error) {
      hasChanged = true;
      warn(`Could not look for notices to send. ${messageOf(error)}`);
      return restMs.afterFailure;
    }
  }

  while (!stopping.aborted)
    await sleep(hasChanged ? await look() : restMs.usual, undefined, { signal: stopping }).catch(() => undefined);
  unwatch?.();
}
