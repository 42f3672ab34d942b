import { followItems, judgeSaid, promptsBeforeStops } from './checker/items.js';
import { judgeSessions, judgeThreads } from './checker/origins.js';
import { judgeListeners, judgePulls } from './checker/pulls.js';
import { judgeReach } from './checker/reach.js';
import { noFindings, type Verdict } from './checker/verdict.js';
import { judgeWaits } from './checker/waits.js';
import { judgeEpics, judgeNotices, judgeWrites } from './checker/writes.js';
import type { Evidence } from './evidence.js';

/** Judges the promises. It reads neither Postgres nor Temporal. */
export function judge(evidence: Evidence): Verdict {
  const verdict = noFindings();
  const items = followItems(evidence, verdict);
  const stoppable = promptsBeforeStops(evidence);
  judgeSaid(evidence.said, items, stoppable, verdict);
  judgeSessions(evidence, stoppable, verdict);
  judgePulls(evidence, items, verdict);
  for (const part of [judgeThreads, judgeListeners, judgeWrites, judgeNotices, judgeEpics, judgeWaits, judgeReach])
    part(evidence, verdict);
  verdict.stuck.push(
    ...evidence.parked.map((excerpt) => `an item is parked: ${excerpt}`),
    ...evidence.awaited.map((what) => `people still wait for ${what}`),
  );
  return { ...verdict, 'answered 500': evidence.errors };
}

/** Judges promise 1 while there has been no sweep: all that came by a webhook which was answered 200 has arrived. */
export function judgeUnswept(evidence: Evidence): Verdict {
  const verdict = noFindings();
  const accepted = evidence.said.filter(({ isAccepted }) => isAccepted);
  judgeSaid(accepted, followItems(evidence, verdict), promptsBeforeStops(evidence), verdict);
  for (const pull of evidence.pulls) {
    const { current } =
      evidence.subscriptions.find((one) => one.repo === pull.repo && one.number === pull.number) ?? {};
    for (const aspect of pull.accepted.filter((one) => current?.[one] !== pull[one]))
      verdict.lost.push(`#${pull.number}: the ${aspect} shown is ${current?.[aspect]}, not ${pull[aspect]}`);
  }
  return verdict;
}
