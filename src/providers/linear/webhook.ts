import { z } from 'zod';
import type { Alert } from '../../platform/alert.js';
import { Refusal } from '../../platform/failures.js';
import { parseOrRefuse } from '../../platform/fields.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { ForgeEvent } from '../forge-event.js';
import type { IssueChange } from '../issue-graph.js';
import type { OriginEvent, Undelegation } from '../origin-event.js';
import type { Drop } from '../webhook.js';
import { appRevoked, teamAccessChanged } from './alerts.js';
import { labelInWebhook, mentionInWebhook } from './comment-triggers.js';
import { readCommentEvent, readIssueEvent } from './issue-events.js';
import { type Steering, steeringInWebhook, stopOf } from './issue-steering.js';
import { createdEvent, described, promptedEvent } from './session-events.js';
import { permissionChange, sessionCreated, sessionPrompted, unassigned } from './session-payload.js';
import { dispensable, id } from './shapes.js';

export type LinearWebhook =
  | { session: OriginEvent }
  | { alert: Alert }
  /** A change to an issue can be news for subscribers, a prompt (as `trigger`), a delegation and a stop, all at once. */
  | ({ change?: ForgeEvent; trigger?: OriginEvent; changed?: IssueChange } & Steering)
  | Drop;

const envelope = z.object({
  type: z.string().max(200),
  action: dispensable(z.string().max(200)),
  webhookTimestamp: z.number().min(0).max(8.64e15),
});

const changedIssue = z
  .object({ data: z.object({ id, identifier: dispensable(id), parentId: dispensable(id) }) })
  .transform(({ data }): IssueChange => ({
    id: data.id,
    identifier: data.identifier ?? null,
    parentId: data.parentId ?? null,
  }));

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
    return asChange(readIssueEvent(body, action), {
      changed: changedIssue.safeParse(body).data,
      trigger: label ? labelInWebhook(body, action, label) : undefined,
      ...(action !== 'create' && steeringInWebhook(body, action, sentAt)),
    });
  }
  switch (`${type} ${action}`) {
    case 'AgentSessionEvent created':
      return { session: createdEvent(parseOrRefuse(sessionCreated, body), sentAt) };
    case 'AgentSessionEvent prompted':
      return { session: promptedEvent(parseOrRefuse(sessionPrompted, body), sentAt) };
    case 'Comment create':
      return asChange(readCommentEvent(body, sentAt), { trigger: comments && mentionInWebhook(body, sentAt) });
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

function asChange(
  change: ForgeEvent | Drop,
  work: Steering & { trigger?: OriginEvent; changed?: IssueChange },
): LinearWebhook {
  if (!('drop' in change)) return { change, ...work };
  return work.trigger || work.delegation || work.undelegation || work.changed ? work : change;
}

function undelegationOf(body: unknown, sentAt: string): Undelegation {
  const { createdAt, notification } = parseOrRefuse(unassigned, body);
  const issueId = notification.issue?.id ?? notification.issueId;
  if (!issueId) throw new Refusal('invalid', 'notification.issueId: An un-delegation needs its issue.');
  const issue = described({ ...notification.issue, id: issueId });
  const stop = stopOf(issue, notification.createdAt ?? createdAt ?? sentAt, {});
  return { ...stop, key: notification.id ?? stop.key };
}
