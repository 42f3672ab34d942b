import type { Address, Fields, Observation, ObservedComment, Verdict } from '../providers/artifact.js';
import type { Notice, Update } from './notification.js';
import { essenceOf, essenceOfChecks, type Snapshot } from '../providers/snapshot.js';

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
  const about = { ...after.fields.address, title: after.fields.title };
  return [
    ...updates(before, after, observation),
    ...newComments(before, observation),
    ...newVerdicts(before, after, observation),
    ...newChecks(before, after),
    ...newState(before, after, observation),
  ].map((change) => ({ ...change, about }));
}

/** What the owner of a pull request has to hear of, from a read of all of it: what was said, and failed checks. */
export function saidSoFar(snapshot: Snapshot, observation: Observation): Change[] {
  const unheard = { ...snapshot, comments: [], reviews: {}, checks: undefined, conflict: false };
  return changesBetween(unheard, snapshot, observation).filter(({ notice }) => notice.checks?.state !== 'success');
}

/** The first sight of a field is no change. */
function hasChanged(name: keyof Fields, before: Snapshot, after: Snapshot): boolean {
  return before.fields[name] !== undefined && essenceOf(name, before.fields) !== essenceOf(name, after.fields);
}

function updates(before: Snapshot, after: Snapshot, { at, isOutsidersChange }: Observation): Undressed[] {
  const changed = (name: keyof Fields): boolean => hasChanged(name, before, after);
  const { title, body, labels, team, head, base, draft } = after.fields;
  const hadConflict = before.conflict === true && !changed('head');
  const update: Update = {
    ...(changed('title') && { title }),
    ...(changed('body') && { body }),
    ...(changed('labels') && { labels: labels?.map(({ name }) => name).sort() }),
    ...(changed('team') && { team: team?.name }),
    ...(changed('head') && { headSha: head }),
    ...(changed('base') && { base }),
    ...(changed('draft') && { draft }),
    ...(after.conflict && !hadConflict && { mergeConflict: true }),
  };
  // An agent pushes with a person's credentials, so its pushes cannot be told from theirs.
  const causedBy = update.headSha !== undefined || isOutsidersChange ? 'machine' : undefined;
  return Object.keys(update).length === 0 ? [] : [{ notice: { change: 'update', update }, at, causedBy }];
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

export function written(change: Notice['change'], { at, by, ...comment }: ObservedComment, state?: Verdict): Undressed {
  // A stranger's comment must not be able to lift a topic's cap.
  const causedBy = by.isBot || comment.withheld ? 'machine' : 'person';
  return { notice: { change, state, comment }, at, causedBy, writerId: by.agentId };
}

function newChecks(before: Snapshot, { checks }: Snapshot): Undressed[] {
  const isVerdict = checks?.state === 'success' || checks?.state === 'failure';
  if (!isVerdict || essenceOfChecks(checks) === essenceOfChecks(before.checks)) return [];
  return [{ notice: { change: 'checks', checks }, at: null, causedBy: 'machine' }];
}

function newState(before: Snapshot, after: Snapshot, { isOutsidersChange }: Observation): Undressed[] {
  const [was, is] = [before.fields.state, after.fields.state];
  if (!was || !is || !hasChanged('state', before, after)) return [];
  // A move to another Linear team swaps the state for that team's own of the same name.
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
