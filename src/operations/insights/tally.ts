// Turns facts into figures. Every total, row, step of a series and topic is counted by this one function.
import type { FigureName, Figures, WaitReason } from '../../platform/shared/insights.js';
import type { Fact, FactOf, Span, Spending } from './fact.js';

/** Counts what falls within the span. Before `waitsRecordedFrom`, only waits for answers are known. */
export function tally(facts: Fact[], span: Span, waitsRecordedFrom: number): Figures {
  const inSpan = facts.filter(
    (fact) => fact.at < span.until && (fact.kind === 'waited' ? fact.until : fact.at) >= span.since,
  );
  const all = <Kind extends Fact['kind']>(kind: Kind): FactOf<Kind>[] =>
    inSpan.filter((fact): fact is FactOf<Kind> => fact.kind === kind);
  const [opened, merged, spent, waits] = [all('opened'), all('merged'), all('spent'), all('waited')];

  // A second merge may need no further turn. A first with none had turns that were never recorded.
  const hasUnknownTurns = merged.some(({ turns, followsMerge }) => turns === 0 && !followsMerge);
  const hasUnknownCost = hasUnknownTurns || merged.some(lacksCost);
  const perMerge = (sum: number | null, isPartial: boolean): number | null =>
    merged.length === 0 || (sum === null && isPartial) ? null : rounded((sum ?? 0) / merged.length);
  const waitedFor = (reason: WaitReason): number | null =>
    reason !== 'answer' && span.until <= waitsRecordedFrom
      ? null
      : secondsWaited(
          waits.filter((wait) => wait.reason === reason),
          span,
        );
  const waited = secondsWaited(waits, span);
  const lacksWaits = span.since < waitsRecordedFrom;
  const lacking: Partial<Record<FigureName, boolean>> = {
    secondsWaitingForPeople: lacksWaits,
    turnsPerMerge: hasUnknownTurns,
    costPerMergeUsd: hasUnknownCost,
    costUsd: spent.some(lacksCost),
  };

  return {
    workTaken: new Set(all('taken').map(({ topicId }) => topicId)).size,
    pullRequestsOpened: opened.length,
    pullRequestsMerged: merged.length,
    pullRequestsClosed: all('closed').length,
    secondsToFirstPullRequest: median(opened.flatMap(({ seconds }) => seconds ?? [])),
    secondsToMerge: median(merged.flatMap(({ seconds }) => seconds ?? [])),
    secondsWaitingForPeople: lacksWaits && waited === 0 ? null : waited,
    turnsPerMerge: perMerge(sumOfKnown(merged.map(({ turns }) => turns || null)), hasUnknownTurns),
    costPerMergeUsd: perMerge(sumOfKnown(merged.map(({ costUsd }) => costUsd)), hasUnknownCost),
    costUsd: sumOfKnown(spent.map(({ costUsd }) => costUsd)),
    secondsWaitingFor: { answer: waitedFor('answer'), review: waitedFor('review'), release: waitedFor('release') },
    lowerBounds: (Object.keys(lacking) as FigureName[]).filter((name) => lacking[name]),
  };
}

const lacksCost = ({ turnsWithoutCost }: Spending): boolean => turnsWithoutCost > 0;

/** To the eight places in which costs are stored. */
const rounded = (amount: number): number => Number(amount.toFixed(8));

function sumOfKnown(amounts: (number | null)[]): number | null {
  const known = amounts.filter((amount) => amount !== null);
  return known.length === 0 ? null : rounded(known.reduce((sum, amount) => sum + amount));
}

function median(amounts: number[]): number | null {
  const sorted = amounts.toSorted((one, other) => one - other);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : rounded((low + high) / 2);
}

/** Waits that overlap in one topic count once. */
function secondsWaited(waits: FactOf<'waited'>[], span: Span): number {
  const countedUntil = new Map<string, number>();
  let ms = 0;
  for (const { topicId, at, until } of waits.toSorted((one, other) => one.at - other.at)) {
    const from = Math.max(at, countedUntil.get(topicId) ?? span.since);
    const to = Math.max(from, Math.min(until, span.until));
    ms += to - from;
    countedUntil.set(topicId, to);
  }
  return ms / 1000;
}
