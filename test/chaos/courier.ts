import { setTimeout } from 'node:timers/promises';
import type { Deployment } from '../support/deployment.js';
import type { AnyWebhook } from '../support/forge-subjects.js';

export type Courier = ReturnType<typeof courier>;

/** Carries webhooks, badly if it is `unreliable`. One that is not answered 200 is never sent again. */
export function courier({ github, linear }: Deployment, unreliable: boolean) {
  const counts = { webhooks: 0, dropped: 0, repeated: 0, delayed: 0, 'not answered 200': 0 };
  const underWay: Promise<unknown>[] = [];

  async function post(webhook: AnyWebhook, afterMs: number): Promise<boolean> {
    if (afterMs > 0) await setTimeout(afterMs);
    const { status } = await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
    if (status !== 200) counts['not answered 200'] += 1;
    return status === 200;
  }

  /** Resolves with whether it was answered 200. */
  async function send(webhook: AnyWebhook, fate = 1): Promise<boolean> {
    counts.webhooks += 1;
    const mishap = unreliable && (['dropped', 'repeated', 'delayed', 'delayed'] as const)[Math.floor(fate * 20)];
    if (mishap) counts[mishap] += 1;
    // Only GitHub's list of failed deliveries can bring back a mention. The rest have to be found by reading.
    if (mishap === 'dropped' && 'event' in webhook && isMention(webhook)) github.lose([webhook]);
    // Up to eight seconds, which puts it behind a hundred later ones.
    const lateMs = ((fate * 1000) % 1) * 8000;
    const posts = [];
    if (mishap !== 'dropped' && mishap !== 'delayed') posts.push(post(webhook, 0));
    if (mishap === 'repeated' || mishap === 'delayed') posts.push(post(webhook, lateMs));
    underWay.push(...posts);
    return (await Promise.all(posts)).includes(true);
  }

  const mention = `@${github.logins.app.replace('[bot]', '')} `;
  const isMention = ({ body }: AnyWebhook) => JSON.stringify(body).includes(mention);

  // What the agent's own writes cause.
  const echo = (webhooks: AnyWebhook[]) => webhooks.forEach((webhook) => void send(webhook));
  github.events.on('webhooks', echo);
  linear.events.on('webhooks', echo);
  return { counts, send, mention, arrived: () => Promise.all(underWay) };
}
