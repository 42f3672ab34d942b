import { Unavailable } from '../platform/failures.js';
import type { ObservedComment } from '../providers/artifact.js';
import type { Member } from '../providers/container.js';
import type { ReadRequest } from '../providers/forge-event.js';
import type { ArtifactCursor, ForgeReader, ForgeReaders, Pulse, Tally } from '../providers/reader.js';
import type { Database } from '../platform/postgres/database.js';
import { commitMembers, commitObservation, type Committed } from './commit.js';
import { beginRead, unknownMembers } from './cursors.js';
import { configured } from '../forge/forges.js';
import { vetMember, vetObservation } from './vet.js';

export interface Refresh extends ReadRequest {
  /** Taken before this read began, or null if none can be had. Left out, it is asked for. */
  pulse?: Pulse | null;
  tally?: Tally;
}

/** `lagging`: the provider showed less than the event that called for the read. */
export type Refreshed = Committed & { lagging: boolean };

/** Reads an artifact or container, and commits what it saw. Resolves with nothing if nobody subscribes any more. */
export async function refresh(db: Database, readers: ForgeReaders, request: Refresh): Promise<Refreshed | undefined> {
  const { cursorId, part, notBefore = 0, finishedSuiteId = '', tally = { requests: 0, notModified: 0 } } = request;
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
  const needsPulse = part === 'whole' && request.pulse === undefined;
  const pulse = needsPulse ? (await tryPulses(reader, [cursor], tally)).get(cursorId) : request.pulse;
  const reading = await (part === 'checks' && reader.readChecks && fields.head
    ? reader.readChecks(cursor, fields.head, tally)
    : reader.readArtifact(cursor, tally));

  const { comments, reads } = cursor.snapshot;
  const seen = new Set(comments);
  const isNeeded = (entry: ObservedComment): boolean => replays || (reads.whole > 0 && !seen.has(entry.id));
  const vetted = await vetObservation(
    { db, reader, ...cursor, isPublic: reading.isPublic },
    reading.observation,
    isNeeded,
  );
  const observation = { ...vetted, read: { part, ticket, basis: fields } };
  const kept = { replays, etags: reading.etags, pulse: pulse?.isShownBy(reading) ? pulse.digest : null };
  const committed = await commitObservation(db, cursorId, observation, kept);
  const isBehind = observation.at < notBefore && !observation.fields.state?.gone;
  const lagging =
    isBehind || committed?.tied === true || reading.unfinishedSuiteIds?.includes(finishedSuiteId) === true;
  return committed && { ...committed, lagging };
}

/** Pulses only save reads, so any failure but a rate limit leaves us with none. */
export async function tryPulses(
  reader: ForgeReader,
  cursors: ArtifactCursor[],
  tally: Tally,
  onFailure?: (error: unknown) => void,
): Promise<Map<string, Pulse>> {
  return reader.pulses(cursors, tally).catch((error: unknown) => {
    if (isRateLimit(error)) throw error;
    onFailure?.(error);
    return new Map();
  });
}

export function isRateLimit(error: unknown): boolean {
  return error instanceof Unavailable && error.retryAfterMs !== undefined;
}
