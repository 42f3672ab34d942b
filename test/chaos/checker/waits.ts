// Promise 6. Work that does not go on by itself is found by the other parts, as lost or stuck.
import { type Evidence, markersIn, offersIn, textOf } from '../evidence.js';
import type { Verdict } from './verdict.js';

export function judgeWaits(evidence: Evidence, { lost, strayed }: Verdict): void {
  const { turns, deferrals, pauses, budgets } = evidence;
  const offers = offersIn(evidence.exchanges);

  for (const { agent, isShown } of pauses) if (!isShown) lost.push(`the pause of ${agent} did not say what for`);

  for (const { turnId, until, isShown, isInterrupted } of deferrals) {
    // One that came after its lease had run out, or its turn was cancelled, need not hold anything.
    const turn = turns.find(({ id }) => id === turnId);
    if (isInterrupted || turn?.state !== 'cancelled' || !turn.deferral) continue;
    if (isShown === false) lost.push(`the deferral of turn ${turnId} did not say what for`);
    if (offers.some(({ offered, at }) => offered.previousTurnId === turnId && at < until))
      strayed.push(`the work of turn ${turnId} was offered before its deferral ended`);
  }

  for (const { marker, raisedAt } of budgets) {
    const first = offers.find(({ offered }) => offered.items.some((item) => markersIn(textOf(item)).includes(marker)));
    if (first && first.at < raisedAt) strayed.push(`prompt ${marker} was offered while its budget was spent`);
  }

  // Only a turn that has failed or expired may cost an attempt.
  for (const { offered, isJoining } of offers.filter(({ offered }) => offered.attempt > 1)) {
    const { length } = turns.filter(
      ({ topicId, state, deferral }) =>
        topicId === offered.topic.id && (state === 'expired' || (state === 'failed' && !deferral)),
    );
    if (!isJoining && offered.attempt - 1 > length)
      lost.push(`an attempt in ${offered.topic.name}: it is at ${offered.attempt}, after ${length} failed turns`);
  }
}
