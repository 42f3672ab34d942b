import type { TopicNotification } from '../../client/index.js';

/** One piece of news, and how far it has come with each agent that was told. */
export interface Card extends Pick<TopicNotification, 'id' | 'createdAt' | 'notification'> {
  hearers: Pick<TopicNotification, 'agent' | 'state'>[];
}

/** An agent that subscribes late is told of old comments under a newer revision, and a comment has an ID of its own. */
function comparisonKey({ notification }: TopicNotification): string {
  const { comment, revision } = notification;
  return JSON.stringify({ ...notification, subscriptionId: null, revision: comment ? null : revision });
}

/** Each subscriber has a notification of its own. The same news to one agent twice happened twice. */
export function asCards(notifications: TopicNotification[]): Card[] {
  const latest = new Map<string, Card>();
  return notifications.flatMap((one) => {
    const { agent, state, ...news } = one;
    const key = comparisonKey(one);
    const known = latest.get(key);
    if (known?.hearers.every((hearer) => hearer.agent !== agent)) {
      known.hearers.push({ agent, state });
      return [];
    }
    const card = { ...news, hearers: [{ agent, state }] };
    latest.set(key, card);
    return card;
  });
}
