import type { ArtifactState, Fields, Observation, ObservedReview } from '../providers/artifact.js';
import { comparisonKey, fieldNames, type Snapshot, unnamedIfStrangers } from '../providers/snapshot.js';
import { type Change, changesBetween } from './change.js';

export interface Observed {
  snapshot: Snapshot;
  changes: Change[];
  /** It differs from the snapshot at the same instant, and only a read can say which is right. */
  tied: boolean;
}

/** The one way that a snapshot changes, for webhooks and reads alike. Null for a read that a later one overtook. */
export function observe(before: Snapshot, observation: Observation): Observed | null {
  const { read } = observation;
  if (read && read.ticket < (before.reads[read.part] ?? 0)) return null;

  const snapshot = structuredClone(before);
  const outcomes = fieldNames.map((name) => takeField(snapshot, name, observation));
  for (const name of ['openedAt', 'closedAt'] as const)
    if (observation[name]) snapshot[name] = Math.max(observation[name], before[name] ?? 0);
  snapshot.comments = [...new Set([...before.comments, ...(observation.comments ?? []).map(({ id }) => id)])].sort();
  for (const review of observation.reviews ?? []) takeReview(snapshot, review, read !== undefined);
  if (snapshot.fields.head !== before.fields.head) {
    delete snapshot.checks;
    delete snapshot.conflict;
    delete snapshot.mergeState;
    delete snapshot.isQueued;
  }
  if (read) takeRead(snapshot, observation, read);
  return { snapshot, changes: changesBetween(before, snapshot, observation), tied: outcomes.includes('tied') };
}

function takeField(snapshot: Snapshot, name: keyof Fields, { at, fields, read }: Observation): 'tied' | undefined {
  if (fields[name] === undefined) return undefined;
  const knownAt = snapshot.times[name] ?? -Infinity;
  const differs = comparisonKey(name, fields) !== comparisonKey(name, snapshot.fields);
  const finality = name === 'state' ? finalityOf(fields.state) - finalityOf(snapshot.fields.state) : 0;
  if (finality < 0 || (finality === 0 && at < knownAt)) return undefined;
  // A read settles a tie unless the other side came while it was under way. A removal leaves the time as it was.
  const isLaterRead = read !== undefined && comparisonKey(name, read.basis) === comparisonKey(name, snapshot.fields);
  const winsTies = isLaterRead || finality > 0 || (name === 'state' && fields.state?.gone !== undefined);
  if (at === knownAt && !winsTies) return differs ? 'tied' : undefined;

  Object.assign(snapshot.fields, { [name]: fields[name] });
  snapshot.times[name] = Math.max(at, knownAt);
  return undefined;
}

/** A merge, a deletion or a transfer cannot be undone, so no later timestamp undoes one. */
function finalityOf(state: ArtifactState | undefined): number {
  if (state?.gone === 'deleted' || state?.gone === 'transferred') return 2;
  return state?.state === 'merged' ? 1 : 0;
}

/** A verdict changes only to `dismissed`. One that arrives after its own dismissal would mislead. */
function takeReview(snapshot: Snapshot, { id, verdict, author, at }: ObservedReview, isRead: boolean): void {
  const known = snapshot.reviews[id];
  snapshot.reviews[id] = {
    verdict: known && verdict !== 'dismissed' ? known.verdict : verdict,
    // A bot's login can differ between a webhook and a read.
    author: known && !isRead ? known.author : author,
    at: known?.at ?? at,
  };
}

function takeRead(
  snapshot: Snapshot,
  observation: Observation,
  { part, ticket }: NonNullable<Observation['read']>,
): void {
  const { checks } = observation;
  const { head } = snapshot.fields;
  if (checks && checks.headSha === head && ticket >= snapshot.reads.checks) {
    snapshot.checks = checks;
    snapshot.reads.checks = ticket;
  }
  takeMergeability(snapshot, observation, ticket);
  if (part === 'whole') {
    snapshot.reads.whole = ticket;
    if (observation.hasStrangersCode) snapshot.hasStrangersCode = true;
    else delete snapshot.hasStrangersCode;
  }
  if (snapshot.checks) snapshot.checks = unnamedIfStrangers(snapshot, snapshot.checks);
}

/** While the host works it out again, what was known stands. So a conflict is told once, however often its base moves. */
function takeMergeability(snapshot: Snapshot, observation: Observation, ticket: number): void {
  const { conflict, mergeState, isReviewRequested, queue, fields } = observation;
  if (queue?.removal) snapshot.removalId = queue.removal.id;
  if ((queue?.headSha ?? fields.head) !== snapshot.fields.head || ticket < (snapshot.reads.merge ?? 0)) return;
  if (queue) snapshot.isQueued = queue.isQueued;
  if (isReviewRequested !== undefined) snapshot.isReviewRequested = isReviewRequested;
  if (conflict === undefined) return;
  Object.assign(snapshot, { conflict }, mergeState && { mergeState });
  snapshot.reads.merge = ticket;
}
