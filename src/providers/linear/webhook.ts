import { z } from 'zod';
import { type Alert, appRevoked, teamAccessChanged } from './alerts.js';
import { parseOrRefuse } from '../../platform/fields.js';
import type { ForgeEvent } from '../forge-event.js';
import type { LinearBehaviour, SessionEvent, Undelegation } from '../../domain/session/event.js';
import type { Drop } from '../webhook.js';
import { labelInWebhook, mentionInWebhook } from './comment-triggers.js';
import { readCommentEvent, readIssueEvent } from './issue-events.js';
import { createdEvent, described, promptedEvent } from './session-events.js';
import { permissionChange, sessionCreated, sessionPrompted, unassigned } from './session-payload.js';

export type LinearWebhook =
  | { session: SessionEvent }
  | { undelegation: Undelegation }
  | { alert: Alert }
  /** A comment or label can be news for subscribers and, as `trigger`, a prompt too. */
  | { change: ForgeEvent; trigger?: SessionEvent }
  | Drop;

const envelope = z.object({
  type: z.string().max(200),
  action: z.string().max(200).nullish(),
  webhookTimestamp: z.number().min(0).max(8.64e15),
});

const toleratedSkewMs = 60_000;
const usedTypes = ['AgentSessionEvent', 'Issue', 'Comment', 'AppUserNotification', 'OAuthApp', 'PermissionChange'];

/** Turns a verified body into what Doorsill does with it. Refuses one that is malformed. */
export function readLinearWebhook(body: unknown, now: number, behaviour?: LinearBehaviour): LinearWebhook {
  const { type, action, webhookTimestamp } = parseOrRefuse(envelope, body);
  const skewMs = now - webhookTimestamp;
  if (Math.abs(skewMs) > toleratedSkewMs) {
    const off = `${Math.round(Math.abs(skewMs) / 1000)} s ${skewMs > 0 ? 'behind' : 'ahead of'}`;
    return {
      drop: 'stale_timestamp',
      detail: `Its timestamp is ${off} ours: clock skew on this machine, or a replay.`,
    };
  }
  const sentAt = new Date(webhookTimestamp).toISOString();
  const comments = behaviour?.triggers.includes('comments') ? behaviour : undefined;

  if (type === 'Issue' && (action === 'create' || action === 'update' || action === 'remove')) {
    const label = action === 'remove' ? undefined : comments?.triggerLabel;
    return asChange(readIssueEvent(body, action), label ? labelInWebhook(body, action, label) : undefined);
  }
  switch (`${type} ${action}`) {
    case 'AgentSessionEvent created':
      return { session: createdEvent(parseOrRefuse(sessionCreated, body), sentAt) };
    case 'AgentSessionEvent prompted':
      return { session: promptedEvent(parseOrRefuse(sessionPrompted, body), sentAt) };
    case 'Comment create':
      return asChange(readCommentEvent(body), comments && mentionInWebhook(body));
    case 'AppUserNotification issueUnassignedFromYou':
      return { undelegation: undelegationOf(body, sentAt) };
    case 'OAuthApp revoked':
      return { alert: appRevoked };
    case 'PermissionChange teamAccessChanged':
      return { alert: teamAccessChanged(parseOrRefuse(permissionChange, body).removedTeamIds) };
    default:
      return usedTypes.includes(type)
        ? { drop: 'unused_action', detail: `Doorsill has no use for ${type} ${action}.` }
        : { drop: 'unused_event', detail: `Doorsill has no use for ${type}.` };
  }
}

function asChange(change: ForgeEvent | Drop, trigger: SessionEvent | undefined): LinearWebhook {
  return 'drop' in change ? change : { change, trigger };
}

function undelegationOf(body: unknown, sentAt: string): Undelegation {
  const { createdAt, notification } = parseOrRefuse(unassigned, body);
  const { id, issue, issueId } = notification;
  return { issue: described(issue ?? { id: issueId }), key: id, at: notification.createdAt ?? createdAt ?? sentAt };
}
