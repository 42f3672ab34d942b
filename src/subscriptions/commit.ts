import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { known, run, together } from '../platform/postgres/statement.js';
import type { Observation } from '../providers/artifact.js';
import { afterListing, type ContainerListing, containerRevision, type Member } from '../providers/container.js';
import { providers } from '../providers/provider.js';
import type { Cursor, Etags } from '../providers/reader.js';
import { revisionOf } from '../providers/snapshot.js';
import { type Change, opening, saidSoFar } from './change.js';
import { type CursorKey, lockCursor, saveCursor } from './cursors.js';
import { dispatch, lockSubscribers, startSubscribers, type Subscriber } from './dispatch.js';
import { observe } from './observe.js';
import { selectIsOwned, tellOwners } from './pull-requests.js';
import { replayTo } from './replay.js';

/** The workflow of a subscription with this many outstanding has been woken for them, and each ack wakes it again. */
const farBehind = 10;

export interface Committed {
  cursorId: string;
  subscribers: number;
  /** What subscribers were told. */
  changes: Change[];
  notificationIds: string[];
  /** Subscriptions whose workflows have work, from this commit or from one whose answer was lost. */
  toWake: string[];
  /** Topics that own the pull request, and have updates or looks due. */
  topicIds: string[];
  tied?: boolean;
}

/**
 * Applies an observation and writes its notifications, in one transaction. Resolves with nothing if nobody listens.
 * An incomplete read leaves no ETag or fingerprint and starts no subscriber, so that the next read brings what it lacked.
 */
export function commitObservation(
  db: Database,
  key: CursorKey,
  observation: Observation,
  outcome?: { etags: Etags; fingerprint: string | null; replays: boolean } | 'incomplete',
): Promise<Committed | undefined> {
  const isIncomplete = outcome === 'incomplete';
  const read = isIncomplete ? undefined : outcome;
  return transaction(db, async (tx) => {
    const before = await lockCursor(tx, key);
    if (before?.scope !== 'artifact') return undefined;
    const observed = observe(before.snapshot, observation);
    if (!observed) return commit(tx, before, before, [], false);

    const { snapshot, changes, tied } = observed;
    const { repo, number } = snapshot.fields.address;
    const revision = revisionOf(snapshot);
    const isWhole = observation.read?.part === 'whole' && !isIncomplete;
    const etags = isWhole && read ? read.etags : { ...before.etags, ...read?.etags };
    // If a webhook's change is undone in silence, the old fingerprint would match again and hide that.
    const kept = revision === before.revision ? before.fingerprint : null;
    const fingerprint = tied || isIncomplete ? null : isWhole && read ? read.fingerprint : kept;
    const replay = isWhole && read?.replays ? saidSoFar(snapshot, observation) : undefined;
    const after = { ...before, repo, number, snapshot, revision, etags, fingerprint };
    return { ...(await commit(tx, before, after, changes, isWhole, replay)), tied };
  });
}

/** The same for a container: one member from a webhook, or a read's listing. */
export function commitMembers(
  db: Database,
  key: CursorKey,
  seen: Member | (ContainerListing & { etags: Etags }),
): Promise<Committed | undefined> {
  return transaction(db, async (tx) => {
    const before = await lockCursor(tx, key);
    if (before?.scope !== 'container') return undefined;
    const listing = 'members' in seen ? seen : undefined;
    const { oldThrough, opened } = before.snapshot;
    // Until the first read, an update in a project cannot be told from an arrival.
    if (!listing && oldThrough === undefined && providers[before.provider].container === 'project')
      return commit(tx, before, before, [], false);

    const candidates = ('members' in seen ? seen.members : [seen]).filter(
      ({ address }) => address.number > (oldThrough ?? 0),
    );
    const added = await addMembers(tx, before.id, candidates);
    const changes = listing && oldThrough === undefined ? [] : added.map(opening);
    const snapshot = {
      ...(listing ? afterListing(before.snapshot, listing) : before.snapshot),
      opened: opened + changes.length,
    };
    const after = { ...before, snapshot, revision: containerRevision(snapshot), etags: listing?.etags ?? before.etags };
    return commit(tx, before, after, changes, listing !== undefined);
  });
}

async function addMembers(tx: Transaction, cursorId: string, members: Member[]): Promise<Member[]> {
  const { rows } = await tx.query<{ id: string }>(
    `INSERT INTO forge_container_members (cursor_id, artifact_id) SELECT $1, unnest($2::text[])
     ON CONFLICT DO NOTHING RETURNING artifact_id AS id`,
    [cursorId, members.map(({ artifactId }) => artifactId)],
  );
  const added = new Set(rows.map(({ id }) => id));
  return members.filter(({ artifactId }) => added.delete(artifactId));
}

async function commit(
  tx: Transaction,
  before: Cursor,
  after: Cursor,
  changes: Change[],
  isRead: boolean,
  replay?: Change[],
): Promise<Committed> {
  const { subscribers, isOwned } = await together(tx, {
    saved: after === before ? known(undefined) : saveCursor(after, isRead),
    subscribers: lockSubscribers(after.id),
    isOwned: selectIsOwned(after.id),
  });
  // A read is what a new subscriber is shown as the current state, so it is no news to that one.
  const starting = subscribers.filter(({ started, wantsReplay }) => isRead && !started && (!wantsReplay || replay));
  const isNews = after.revision !== before.revision && !(isRead && isFirstRead(before));
  const told = isNews ? subscribers.filter((one) => !starting.includes(one)) : [];
  const notificationIds = await dispatch(tx, after, told, changes);
  await startSubscribers(tx, starting, after.revision);

  const replayIds = subscribers.filter(({ wantsReplay }) => wantsReplay).map(({ id }) => id);
  // Read again, since a dispatch has moved their sequences on.
  const linking = replay ? (await run(tx, lockSubscribers(after.id))).filter(({ id }) => replayIds.includes(id)) : [];
  for (const one of linking) await replayTo(tx, after, one, replay ?? []);
  const isPull = before.scope === 'artifact' && after.scope === 'artifact' && after.kind === 'pull_request';
  const hasWork = (one: Subscriber): boolean =>
    told.includes(one) ? one.behind < farBehind : one.behind > 0 || linking.some(({ id }) => id === one.id);
  return {
    cursorId: after.id,
    subscribers: subscribers.length,
    changes: told.length > 0 ? changes : [],
    notificationIds,
    toWake: subscribers.filter(hasWork).map(({ id }) => id),
    topicIds: isPull && isOwned ? await tellOwners(tx, before, after) : [],
  };
}

function isFirstRead(cursor: Cursor): boolean {
  return cursor.scope === 'artifact' && cursor.snapshot.reads.whole === 0;
}
