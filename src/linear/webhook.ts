import { z } from 'zod';
import { parseOrRefuse } from '../domain/fields.js';
import type { ForgeEvent } from '../domain/forge/event.js';
import type { SessionEvent } from '../domain/session-event.js';
import type { Drop } from '../domain/webhooks.js';
import { readCommentEvent, readIssueEvent } from './issue-events.js';
import { createdEvent, promptedEvent } from './session-events.js';
import { sessionCreated, sessionPrompted, stopSignal } from './session-payload.js';

export type LinearWebhook = { session: SessionEvent } | ForgeEvent | Drop;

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
  const unusedAction: Drop = { drop: 'unused_action', detail: `Doorsill has no use for ${type} ${action}.` };
  switch (type) {
    case 'AgentSessionEvent':
      return readSessionEvent(body, action, new Date(webhookTimestamp).toISOString()) ?? unusedAction;
    case 'Issue':
      return action === 'create' || action === 'update' || action === 'remove'
        ? readIssueEvent(body, action)
        : unusedAction;
    case 'Comment':
      return action === 'create' ? readCommentEvent(body) : unusedAction;
    default:
      return { drop: 'unused_event', detail: `Doorsill has no use for ${type}.` };
  }
}

function readSessionEvent(body: unknown, action: string | null | undefined, sentAt: string): LinearWebhook | undefined {
  if (action === 'created') return { session: createdEvent(parseOrRefuse(sessionCreated, body), sentAt) };
  if (action !== 'prompted') return undefined;
  if (stopSignal.safeParse(body).success) return { drop: 'stop_signal', detail: 'A stop does not halt the agent.' };
  return { session: promptedEvent(parseOrRefuse(sessionPrompted, body), sentAt) };
}
