import type { InboxItem, Notification } from '../../src/client/index.js';
import { type Evidence, markersIn } from './evidence.js';

export type Verdict = Record<'lost' | 'repeated' | 'stuck' | 'strayed', string[]>;

export const isClean = (verdict: Verdict): boolean => Object.values(verdict).flat().length === 0;

/** Judges the promises. It reads neither Postgres nor Temporal. */
export function judge(evidence: Evidence): Verdict {
  const verdict: Verdict = {
    lost: [],
    repeated: [],
    stuck: evidence.parked.map((excerpt) => `an item is parked: ${excerpt}`),
    strayed: evidence.rivalsTopics.map((name) => `outside text gave ${name} to the rival`),
  };
  const items = followItems(evidence, verdict);
  const stoppable = promptsBeforeStops(evidence);
  judgeSaid(evidence, items, stoppable, verdict);
  judgeSessions(evidence, stoppable, verdict);
  judgePulls(evidence, items, verdict);
  judgeWrites(evidence, verdict);
  return verdict;
}

interface Followed {
  item: InboxItem;
  /** `unsure`: the agent finished, and the server's answer was lost. */
  state: 'offered' | 'unsure' | 'completed';
}

const textOf = (item: InboxItem) => (item.type === 'message' ? item.message.text : item.notification.comment?.body);

function followItems({ exchanges }: Evidence, { repeated }: Verdict): Followed[] {
  const items = new Map<string, Followed>();
  const turns = new Map<string, Followed[]>();
  for (const exchange of exchanges) {
    if ('offered' in exchange) {
      const held = exchange.offered.items.map((item): Followed => ({ item, state: 'offered' }));
      for (const followed of held) {
        const { id } = followed.item;
        if (items.get(id)?.state === 'completed') repeated.push(`item ${id} was offered after its turn completed`);
        items.set(id, followed);
      }
      turns.set(exchange.offered.id, held);
    } else {
      const { completed, status } = exchange;
      for (const followed of turns.get(completed)?.filter(({ state }) => state !== 'completed') ?? [])
        followed.state = status === 200 ? 'completed' : status === 409 ? 'offered' : 'unsure';
    }
  }
  return [...items.values()];
}

const isStop = ({ signal }: { signal?: string | null }) => signal === 'stop';

/** A stop may drop any prompt that was written before it. */
function promptsBeforeStops({ sessions, said }: Evidence): Set<string> {
  const later = sessions.flatMap(({ id, timeline }) => {
    const stop = timeline.findLastIndex(isStop);
    if (stop < 0) return said.filter(({ sessionId }) => sessionId === id).map(({ marker }) => marker);
    return timeline
      .slice(stop)
      .flatMap(({ content }) => (content.type === 'prompt' ? markersIn(String(content.body)) : []));
  });
  return new Set(
    said.filter(({ sessionId, marker }) => sessionId && !later.includes(marker)).map(({ marker }) => marker),
  );
}

function judgeSaid({ said }: Evidence, items: Followed[], stoppable: Set<string>, verdict: Verdict): void {
  const byMarker = new Map<string, Followed[]>(said.map(({ marker }) => [marker, []]));
  // The agent's own comments quote markers, so one that came back to it counts as a repeat.
  for (const followed of items)
    for (const marker of markersIn(textOf(followed.item))) byMarker.get(marker)?.push(followed);
  for (const { marker, kind } of said) {
    const heard = byMarker.get(marker)!;
    if (heard.length > 1) verdict.repeated.push(`${kind} ${marker} made ${heard.length} items`);
    if (stoppable.has(marker)) continue;
    if (heard.length === 0) verdict.lost.push(`${kind} ${marker} was never heard`);
    else if (heard[0]!.state === 'offered') verdict.stuck.push(`${kind} ${marker} has no finished turn`);
  }
}

function judgeSessions({ sessions, said }: Evidence, stoppable: Set<string>, verdict: Verdict): void {
  for (const { id, status, links, timeline } of sessions) {
    const bodies = (type: string, from = 0) =>
      timeline.slice(from).flatMap(({ content }) => (content.type === type ? [String(content.body)] : []));
    if (status !== 'complete') verdict.stuck.push(`session ${id} is ${status}`);
    if (links !== 1) verdict[links ? 'repeated' : 'lost'].push(`session ${id} has ${links} links`);
    for (const error of bodies('error')) verdict.stuck.push(`session ${id} got an error: ${error}`);

    const stopAnswers = bodies('response').filter((body) => body.startsWith('Stopped.')).length;
    if (stopAnswers > timeline.filter(isStop).length) verdict.repeated.push(`a stop in ${id} was answered twice`);
    const last = timeline.findLastIndex(({ content }) => content.type === 'prompt');
    if (last >= 0 && isStop(timeline[last]!) && !bodies('response', last).some((body) => /stopped/i.test(body)))
      verdict.lost.push(`the stop in ${id} was never heard`);
    if (bodies('thought').filter((body) => body.startsWith('Received.')).length > 1)
      verdict.repeated.push(`session ${id} was acknowledged twice`);

    const answered = bodies('response').flatMap((body) => markersIn(body));
    for (const { marker } of said.filter(({ sessionId }) => sessionId === id)) {
      const times = answered.filter((one) => one === marker).length;
      if (times > 1) verdict.repeated.push(`prompt ${marker} was answered ${times} times`);
      if (times === 0 && !stoppable.has(marker)) verdict.lost.push(`prompt ${marker} has no answer in Linear`);
    }
  }
}

function judgePulls({ pulls, subscriptions }: Evidence, items: Followed[], verdict: Verdict): void {
  const notifications = items.flatMap(({ item }) => (item.type === 'forge' ? [item.notification] : []));
  for (const pull of pulls) {
    const subscription = subscriptions.find(({ repo, number }) => repo === pull.repo && number === pull.number);
    const told = <Value>(pick: (notification: Notification) => Value | undefined | false): Value[] =>
      notifications.flatMap((one) => (one.subscriptionId === subscription?.id && pick(one)) || []);
    const states = told(({ change, state }) => change === 'state' && state);
    const heads = told(({ update }) => update?.headSha);
    const titles = told(({ update }) => update?.title);
    const checks = told(({ checks }) => checks?.headSha === pull.headSha && checks?.state);
    const pairs = {
      'last state told': [states.at(-1) ?? 'open', pull.state],
      'last head told': [heads.at(-1) ?? pull.atFirst.headSha, pull.headSha],
      'last title told': [titles.at(-1) ?? pull.atFirst.title, pull.title],
      'last checks told': [checks.at(-1), pull.checks],
      'state shown': [subscription?.current.state, pull.state],
      'title shown': [subscription?.current.title, pull.title],
      'head shown': [subscription?.current.headSha, pull.headSha],
    };
    for (const [what, [ours, theirs]] of Object.entries(pairs))
      if (ours !== theirs) verdict.lost.push(`#${pull.number}: the ${what} is ${ours}, not ${theirs}`);
    for (const [what, news] of Object.entries({ state: states, head: heads, title: titles, checks }))
      if (news.some((value, index) => value === news[index - 1]))
        verdict.repeated.push(`#${pull.number} was told of one ${what} twice`);
  }
  // A catch-up acknowledges a parked notification, so the revisions alone would not show one.
  for (const { item, state } of items)
    if (item.type === 'forge' && state === 'offered' && markersIn(textOf(item)).length === 0)
      verdict.stuck.push(`the ${item.notification.change} in item ${item.id} has no finished turn`);
  for (const { repo, number, revision, deliveredRevision } of subscriptions)
    if (revision !== deliveredRevision) verdict.stuck.push(`the subscription to ${repo} ${number} is not acknowledged`);
}

function judgeWrites({ writes: { confirmed, stored } }: Evidence, { lost, repeated }: Verdict): void {
  for (const marker of new Set([...confirmed, ...stored])) {
    const times = stored.filter((one) => one === marker).length;
    if (times === 0) lost.push(`the comment in answer to ${marker} was confirmed, and is not there`);
    if (times > 1) repeated.push(`the comment in answer to ${marker} is stored ${times} times`);
  }
}
