// What agents were told of pull requests, against how those stand.
import type { Notification } from '../../../src/client/index.js';
import { type Evidence, markersIn, textOf } from '../evidence.js';
import type { Followed } from './items.js';
import type { Verdict } from './verdict.js';

export function judgePulls({ pulls, subscriptions }: Evidence, items: Followed[], verdict: Verdict): void {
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

export function judgeListeners({ ownPulls }: Evidence, { lost, strayed }: Verdict): void {
  for (const { name, topicAgent, listener } of ownPulls) {
    if (!listener) lost.push(`nobody hears of ${name} in its topic`);
    else if (listener !== topicAgent) strayed.push(`${listener} hears of ${name}, and ${topicAgent} has its topic`);
  }
}
