import type { Address, Fields, Observation } from './artifact.js';
import type { Notice, Update } from './notification.js';
import { essenceOf, essenceOfChecks, type Snapshot } from './snapshot.js';

export interface Change {
  notice: Notice;
  about: Address & { title?: string };
  /** When it happened, which is its place in an inbox. Null if the provider does not say. */
  at: number | null;
  causedBy?: 'person' | 'machine';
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
    ...newState(before, after),
  ].map((change) => ({ ...change, about }));
}

/** The first sight of a field is no change. */
function hasChanged(name: keyof Fields, before: Snapshot, after: Snapshot): boolean {
  return before.fields[name] !== undefined && essenceOf(name, before.fields) !== essenceOf(name, after.fields);
}

function updates(before: Snapshot, after: Snapshot, { at }: Observation): Undressed[] {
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
  return Object.keys(update).length === 0 ? [] : [{ notice: { change: 'update', update }, at }];
}

function newComments(before: Snapshot, { comments = [] }: Observation): Undressed[] {
  const seen = new Set(before.comments);
  return once(comments)
    .filter(({ id }) => !seen.has(id))
    .map(({ at, ...comment }) => ({ notice: { change: 'comment', comment }, at }));
}

function newVerdicts(before: Snapshot, after: Snapshot, { reviews = [] }: Observation): Undressed[] {
  return once(reviews)
    .filter(({ id }) => before.reviews[id]?.verdict !== after.reviews[id]?.verdict)
    .map(({ at, verdict, ...comment }) => ({
      notice: { change: 'review', state: verdict, comment },
      // A review keeps the time of its submission when it is dismissed.
      at: before.reviews[comment.id] ? null : at,
    }));
}

function newChecks(before: Snapshot, { checks }: Snapshot): Undressed[] {
  const isVerdict = checks?.state === 'success' || checks?.state === 'failure';
  if (!isVerdict || essenceOfChecks(checks) === essenceOfChecks(before.checks)) return [];
  return [{ notice: { change: 'checks', checks }, at: null }];
}

function newState(before: Snapshot, after: Snapshot): Undressed[] {
  const [was, is] = [before.fields.state, after.fields.state];
  if (!was || !is || !hasChanged('state', before, after)) return [];
  // A move to another Linear team swaps the state for that team's own of the same name.
  if (was.state === is.state && was.gone === is.gone && was.workflowState?.name === is.workflowState?.name) return [];
  const notice = { change: 'state', state: is.state, stateName: is.workflowState?.name, gone: is.gone } as const;
  return [{ notice, at: is.gone ? null : (after.times.state ?? null) }];
}

/** A list that shifts while it is paged can show an entry twice. */
function once<Entry extends { id: string }>(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}
