import { Refusal } from '../platform/failures.js';
import type { Database, Queryable } from '../platform/postgres/database.js';
import type { ReadRequest } from '../providers/forge-event.js';
import type { ForgeReaders } from '../providers/reader.js';
import { refresh, type Refreshed } from './refresh.js';
import { type ClaimedRead, claimRead, dropClaim, endRead, lookAtClaim } from './shared-reads.js';

/** Those of an event's reads that no other delivery is about to make. */
export async function claimReads(db: Queryable, wanted: ReadRequest[], reader?: string): Promise<ReadRequest[]> {
  const claimed = [];
  for (const request of wanted) claimed.push(await claimRead(db, { ...request, reader }));
  return claimed.filter((read) => read !== undefined);
}

export interface ReadOutcome {
  refreshed?: Refreshed;
  /** The provider showed less than the events did, so `next` is to be made after a pause. */
  lagging: boolean;
  next?: ReadRequest;
}

/** Reads for all the events that have called for it. If the provider is away, the claim is kept for the retry. */
export async function readForEvents(db: Database, readers: ForgeReaders, request: ReadRequest): Promise<ReadOutcome> {
  const claim = request.isStandby ? await lookAtClaim(db, request) : undefined;
  if (claim === 'served') return { lagging: false };
  const read: ClaimedRead | undefined = claim === 'held' ? request : await claimRead(db, request);
  if (!read || read.isStandby) return { lagging: false, next: read };
  const tally = { requests: 0, notModified: 0 };
  let refreshed: Refreshed | undefined;
  let lagging = true;
  try {
    refreshed = await refresh(db, readers, { ...read, tally });
    lagging = refreshed?.lagging ?? false;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // REST can answer 404 for what a webhook has just told of.
    if (error.kind !== 'not-found') {
      await dropClaim(db, { ...read, asks: undefined });
      throw error;
    }
  }
  const again = await endRead(db, read, tally.requests);
  return again ? { refreshed, lagging: false, next: again } : { refreshed, lagging, next: lagging ? read : undefined };
}
