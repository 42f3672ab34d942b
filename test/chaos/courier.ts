import { setTimeout } from 'node:timers/promises';
import type { Deployment } from '../support/deployment.js';
import type { AnyWebhook } from '../support/forge-subjects.js';

export type Courier = ReturnType<typeof courier>;

/** Carries webhooks, badly if it is `unreliable`. One that is not answered 200 is never sent again. */
export function courier({ github, linear }: Deployment, unreliable: boolean) {
  const counts = { webhooks: 0, dropped: 0, repeated: 0, delayed: 0, 'not answered 200': 0 };
  const underWay: Promise<void>[] = [];

  async function post(webhook: AnyWebhook, afterMs: number): Promise<void> {
    if (afterMs > 0) await setTimeout(afterMs);
    const { status } = await ('event' in webhook ? github.deliver(webhook) : linear.deliver(webhook));
    if (status !== 200) counts['not answered 200'] += 1;
  }

  function send(webhook: AnyWebhook, fate = 1): void {
    counts.webhooks += 1;
    const mishap = unreliable && (['dropped', 'repeated', 'delayed', 'delayed'] as const)[Math.floor(fate * 20)];
    if (mishap) counts[mishap] += 1;
    // Up to eight seconds, which puts it behind a hundred later ones.
    const lateMs = ((fate * 1000) % 1) * 8000;
    if (mishap !== 'dropped' && mishap !== 'delayed') underWay.push(post(webhook, 0));
    if (mishap === 'repeated' || mishap === 'delayed') underWay.push(post(webhook, lateMs));
  }

  // What the agent's own writes cause.
  const echo = (webhooks: AnyWebhook[]) => webhooks.forEach((webhook) => send(webhook));
  github.events.on('webhooks', echo);
  linear.events.on('webhooks', echo);
  return { counts, send, arrived: () => Promise.all(underWay) };
}
