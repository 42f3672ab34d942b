import { z } from 'zod';
import { parseOrRefuse } from '../domain/fields.js';
import type { SessionEvent } from '../domain/session-event.js';
import type { Drop } from '../domain/webhooks.js';
import { createdEvent, promptedEvent } from './session-events.js';
import { sessionCreated, sessionPrompted, stopSignal } from './session-payload.js';

export type LinearWebhook = { session: SessionEvent } | Drop;

const envelope = z.object({
  type: z.string().max(200),
  action: z.string().max(200).nullish(),
  webhookTimestamp: z.number().min(0).max(8.64e15),
});

const toleratedSkewMs = 60_000;

/** Turns a verified body into what Doorsill does with it. Refuses one that is malformed. */
export function readLinearWebhook(body: unknown, now: number): LinearWebhook {
  const { type, action, webhookTimestamp } = parseOrRefuse(envelope, body);
  const skewMs = now - webhookTimestamp;
  if (Math.abs(skewMs) > toleratedSkewMs) {
    const off = `${Math.round(Math.abs(skewMs) / 1000)} s ${skewMs > 0 ? 'behind' : 'ahead of'}`;
    return {
      drop: 'stale_timestamp',
      detail: `Its timestamp is ${off} ours: clock skew on this machine, or a replay.`,
    };
  }
  if (type !== 'AgentSessionEvent') return { drop: 'unused_event', detail: `Doorsill has no use for ${type}.` };

  const sentAt = new Date(webhookTimestamp).toISOString();
  if (action === 'created') return { session: createdEvent(parseOrRefuse(sessionCreated, body), sentAt) };
  if (action !== 'prompted') return { drop: 'unused_action', detail: `Doorsill has no use for ${type} ${action}.` };
  if (stopSignal.safeParse(body).success) return { drop: 'stop_signal', detail: 'A stop does not halt the agent.' };
  return { session: promptedEvent(parseOrRefuse(sessionPrompted, body), sentAt) };
}
