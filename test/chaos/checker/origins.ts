// What people see where they asked for work.
import { type Evidence, markersIn } from '../evidence.js';
import { isStop } from './items.js';
import type { Verdict } from './verdict.js';

/** An agent lists what it heard itself after "Heard", and what a note quoted after "Took over". */
function judgeAnswers(what: string, marker: string, replies: string[], isExcused: boolean, verdict: Verdict): void {
  const times = replies.filter((body) => markersIn(/^Heard .*/m.exec(body)?.[0]).includes(marker)).length;
  if (times > 1) verdict.repeated.push(`${what} ${marker} was answered ${times} times`);
  if (!isExcused && !replies.some((body) => body.includes(marker)))
    verdict.lost.push(`${what} ${marker} has no answer where it was written`);
}

export function judgeSessions({ sessions, said }: Evidence, stoppable: Set<string>, verdict: Verdict): void {
  const prompts = said.filter(({ sessionId }) => sessionId);
  for (const { id, status, links, timeline } of sessions) {
    const bodies = (type: string, from = 0) =>
      timeline.slice(from).flatMap(({ content }) => (content.type === type ? [String(content.body)] : []));
    if (status !== 'complete') verdict.stuck.push(`session ${id} is ${status}`);
    const { length } = links.filter((label) => label === 'Open in Doorsill');
    if (length !== 1) verdict[length ? 'repeated' : 'lost'].push(`session ${id} has ${length} links`);
    for (const error of bodies('error')) verdict.stuck.push(`session ${id} got an error: ${error}`);

    const stopAnswers = bodies('response').filter((body) => body.startsWith('Stopped.')).length;
    if (stopAnswers > timeline.filter(isStop).length) verdict.repeated.push(`a stop in ${id} was answered twice`);
    const last = timeline.findLastIndex(({ content }) => content.type === 'prompt');
    if (last >= 0 && isStop(timeline[last]!) && !bodies('response', last).some((body) => /stopped/i.test(body)))
      verdict.lost.push(`the stop in ${id} was never heard`);
    if (bodies('thought').filter((body) => body.startsWith('Received.')).length > 1)
      verdict.repeated.push(`session ${id} was acknowledged twice`);

    for (const { marker } of prompts.filter(({ sessionId }) => sessionId === id))
      judgeAnswers('prompt', marker, bodies('response'), stoppable.has(marker), verdict);
  }
}

export function judgeThreads({ threads }: Evidence, verdict: Verdict): void {
  for (const { marker, replies } of threads) judgeAnswers('mention', marker, replies, false, verdict);
}
