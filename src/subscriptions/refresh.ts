import { Unavailable } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import type { ObservedComment } from '../providers/artifact.js';
import type { Member } from '../providers/container.js';
import type { ReadRequest } from '../providers/forge-event.js';
import { configured } from '../providers/forges.js';
import type { ArtifactCursor, ForgeReader, ForgeReaders, Fingerprint, Tally } from '../providers/reader.js';
import { commitMembers, commitObservation, type Committed } from './commit.js';
import { beginRead, unknownMembers } from './cursors.js';
import { finishedSuitesOf } from './shared-reads.js';
import { vetMember, vetObservation } from './vet.js';

export interface Refresh extends ReadRequest {
  /** Taken before this read began, or null if none can be had. Left out, it is asked for. */
  fingerprint?: Fingerprint | null;
  tally?: Tally;
  /** Commit the rest if one of an artifact's lists fails. For a sweep, which does not try again. */
  skipsFailedLists?: boolean;
}

/** `lagging`: the provider showed less than the event that called for the read. */
export type Refreshed = Committed & { lagging: boolean; listFailure?: unknown };

/** Reads an artifact or container, and commits what it saw. Resolves with nothing if nobody subscribes any more. */
export async function refresh(db: Database, readers: ForgeReaders, request: Refresh): Promise<Refreshed | undefined> {
  const { cursorId, part, notBefore = 0, tally = { requests: 0, notModified: 0 } } = request;
  const begun = await beginRead(db, cursorId);
  if (!begun) return undefined;
  const { ticket, replays } = begun;
  const cursor = replays ? { ...begun.cursor, etags: {} } : begun.cursor;
  const reader = configured(readers, cursor.provider);
  if (cursor.scope === 'container') {
    const listing = await reader.readContainer(cursor, tally);
    const source = { db, reader, ...cursor, isPublic: listing.isPublic };
    const members: Member[] = [];
    for (const member of await unknownMembers(db, cursor, listing.members))
      members.push(await vetMember(source, member, cursor.snapshot.oldThrough !== undefined));
    const committed = await commitMembers(db, cursorId, { ...listing, members });
    return committed && { ...committed, lagging: false };
  }

  const { fields } = cursor.snapshot;
  const needsFingerprint = part === 'whole' && request.fingerprint === undefined;
  const fingerprint = needsFingerprint
    ? (await tryFingerprints(reader, [cursor], tally)).get(cursorId)
    : request.fingerprint;
  const listFailures: unknown[] = [];
  const onListFailure = (error: unknown): void => {
    if (isRateLimit(error)) throw error;
    listFailures.push(error);
  };
  // A first read says what is old, so it must be whole.
  const maySkip = request.skipsFailedLists && cursor.snapshot.reads.whole > 0;
  const reading = await (part === 'checks' && reader.readChecks && fields.head
    ? reader.readChecks(cursor, fields.head, tally)
    : reader.readArtifact(cursor, tally, maySkip ? onListFailure : undefined));

  const { comments, reads } = cursor.snapshot;
  const seen = new Set(comments);
  const isNeeded = (entry: ObservedComment): boolean => replays || (reads.whole > 0 && !seen.has(entry.id));
  const vetted = await vetObservation(
    { db, reader, ...cursor, isPublic: reading.isPublic },
    reading.observation,
    isNeeded,
  );
  const observation = { ...vetted, read: { part, ticket, basis: fields } };
  const kept = {
    replays,
    etags: reading.etags,
    fingerprint: fingerprint?.isShownBy(reading) ? fingerprint.digest : null,
  };
  const committed = await commitObservation(db, cursorId, observation, listFailures.length > 0 ? 'incomplete' : kept);
  const isBehind = observation.at < notBefore && !observation.fields.state?.gone;
  const isUnfinished = finishedSuitesOf(request).some((id) => reading.unfinishedSuiteIds?.includes(id));
  const lagging = isBehind || committed?.tied === true || isUnfinished;
  return committed && { ...committed, lagging, listFailure: listFailures[0] };
}

/** Fingerprints only save reads, so any failure but a rate limit leaves us with none. */
export async function tryFingerprints(
  reader: ForgeReader,
  cursors: ArtifactCursor[],
  tally: Tally,
  onFailure?: (error: unknown) => void,
): Promise<Map<string, Fingerprint>> {
  return reader.fingerprints(cursors, tally).catch((error: unknown) => {
    if (isRateLimit(error)) throw error;
    onFailure?.(error);
    return new Map();
  });
}

export function isRateLimit(error: unknown): boolean {
  return error instanceof Unavailable && error.retryAfterMs !== undefined;
}
