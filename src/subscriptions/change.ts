import {
  type Address,
  type ArtifactState,
  cancelledOnly,
  type Fields,
  type Observation,
  type ObservedComment,
  type Verdict,
} from '../providers/artifact.js';
import type { Member } from '../providers/container.js';
import { comparisonKey, comparisonKeyOfChecks, type Snapshot, unnamedIfStrangers } from '../providers/snapshot.js';
import { blocksMerge, type Notice, type Update } from './notification.js';

export interface Change {
  notice: Notice;
  about: Address & { title?: string };
  /** When it happened, which is its place in an inbox. Null if the provider does not say. */
  at: number | null;
  causedBy?: 'person' | 'machine';
  /** The agent that wrote it. */
  writerId?: string;
}

type Undressed = Omit<Change, 'about'>;

/** What subscribers are told of the step from `before` to `after`. */
export function changesBetween(before: Snapshot, after: Snapshot, observation: Observation): Change[] {
  const about = aboutOf(after);
  return [
    ...updates(before, after, observation),
    ...newComments(before, observation),
    ...newVerdicts(before, after, observation),
    ...newChecks(before, after),
    ...newState(before, after, observation),
  ].map((change) => ({ ...change, about }));
}

/** What an artifact's owner has to hear of, from a read of all of it: what was said, failed checks, and its end. */
export function saidSoFar(snapshot: Snapshot, observation: Observation): Change[] {
  const unheard = { ...snapshot, comments: [], reviews: {}, checks: undefined, conflict: false, mergeState: undefined };
  const said = changesBetween(unheard, snapshot, observation).filter(
    ({ notice }) => notice.checks?.state !== 'success',
  );
  return [...said, ...endOf(snapshot, observation)];
}

/** Its merge or closing as a change, or none while it is open. */
function endOf(snapshot: Snapshot, observation: Observation = { at: 0, fields: {} }): Change[] {
  if (snapshot.fields.state?.state === 'open') return [];
  const open: Snapshot = { ...snapshot, fields: { ...snapshot.fields, state: { state: 'open' } } };
  return newState(open, snapshot, observation).map((change) => ({ ...change, about: aboutOf(snapshot) }));
}

function aboutOf({ fields }: Snapshot): Change['about'] {
  return { ...fields.address, title: fields.title };
}

/** The first sight of a field is no change. */
function hasChanged(name: keyof Fields, before: Snapshot, after: Snapshot): boolean {
  return before.fields[name] !== undefined && comparisonKey(name, before.fields) !== comparisonKey(name, after.fields);
}

function updates(before: Snapshot, after: Snapshot, { at, isOutsidersChange, queue }: Observation): Undressed[] {
  const changed = (name: keyof Fields): boolean => hasChanged(name, before, after);
  const { title, body, labels, team, head, base, draft } = after.fields;
  const hadConflict = before.conflict === true && !changed('head');
  const wasBehind = before.mergeState === 'behind' && !changed('head');
  const removal = after.removalId === before.removalId ? undefined : queue?.removal;
  const update: Update = {
    ...(changed('title') && { title }),
    ...(changed('body') && { body }),
    ...(changed('labels') && { labels: labels?.map(({ name }) => name).sort() }),
    ...(changed('team') && { team: team?.name }),
    ...(changed('head') && { headSha: head }),
    ...(changed('base') && { base }),
    ...(changed('draft') && { draft }),
    ...(after.conflict && !hadConflict && { mergeConflict: true }),
    ...(after.mergeState === 'behind' && !wasBehind && { behindBase: true }),
    ...(removal && { dequeued: { reason: removal.reason, checks: unnamedIfStrangers(after, removal.checks) } }),
  };
  // An agent pushes with a person's credentials, so its pushes cannot be told from theirs.
  const causedBy = update.headSha !== undefined || isOutsidersChange || blocksMerge(update) ? 'machine' : undefined;
  return Object.keys(update).length === 0
    ? []
    : [{ notice: { change: 'update', update }, at: queue ? null : at, causedBy }];
}

function newComments(before: Snapshot, { comments = [] }: Observation): Undressed[] {
  const seen = new Set(before.comments);
  return once(comments)
    .filter(({ id }) => !seen.has(id))
    .map((comment) => written('comment', comment));
}

function newVerdicts(before: Snapshot, after: Snapshot, { reviews = [] }: Observation): Undressed[] {
  return once(reviews)
    .filter(({ id }) => before.reviews[id]?.verdict !== after.reviews[id]?.verdict)
    .map(({ verdict, ...review }) => ({
      ...written('review', review, verdict),
      // A dismissal keeps the time and the author of the review, and is neither's.
      ...(verdict === 'dismissed' && { at: null, writerId: undefined, causedBy: undefined }),
    }));
}

function written(change: Notice['change'], { at, by, ...comment }: ObservedComment, state?: Verdict): Undressed {
  // A stranger's comment must not be able to lift a topic's cap.
  const causedBy = by.isBot || comment.withheld ? 'machine' : 'person';
  return { notice: { change, state, comment }, at, causedBy, writerId: by.agentId };
}

function newChecks(before: Snapshot, { checks }: Snapshot): Undressed[] {
  const hasEnded =
    checks && (checks.state === 'success' || checks.state === 'failure' || cancelledOnly(checks).length > 0);
  if (!hasEnded || comparisonKeyOfChecks(checks) === comparisonKeyOfChecks(before.checks)) return [];
  return [{ notice: { change: 'checks', checks }, at: null, causedBy: 'machine' }];
}

function newState(before: Snapshot, after: Snapshot, { isOutsidersChange }: Observation): Undressed[] {
  const [was, is] = [before.fields.state, after.fields.state];
  if (!was || !is || !hasChanged('state', before, after)) return [];
  // A move to another team swaps the state for that team's own of the same name.
  if (was.state === is.state && was.gone === is.gone && was.workflowState?.name === is.workflowState?.name) return [];
  const notice = { change: 'state', state: is.state, stateName: is.workflowState?.name, gone: is.gone } as const;
  // A merge takes write access, and happens once.
  const causedBy = isOutsidersChange && is.state !== 'merged' ? 'machine' : 'person';
  return [{ notice, at: is.gone ? null : (after.times.state ?? null), causedBy }];
}

/** A list that shifts while it is paged can show an entry twice. */
function once<Entry extends { id: string }>(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}

export type Ending = 'Merged' | 'Closed';

/** How a pull request has ended in the step from one state to the next, if it has. */
export function endingBetween(was: ArtifactState | undefined, is: ArtifactState | undefined): Ending | undefined {
  if (!is || is.state === 'open' || is.state === was?.state) return undefined;
  return is.state === 'merged' ? 'Merged' : 'Closed';
}

/** The same for two notices of one event on an artifact, by whatever way each came to be known. */
export function noticeKey({ change, state, comment, checks }: Notice): string {
  return [change, state, comment?.id, comparisonKeyOfChecks(checks)].join(' ');
}

export function opening({ address, title, description }: Member): Change {
  return { ...written('opened', description), about: { ...address, title } };
}
