import { createHmac, randomUUID } from 'node:crypto';
import type { Comment, Issue, Team } from './records.js';
import type { Workspace } from './workspace.js';

const DELIVERY_LIMIT_MS = 5_000;

export interface Webhook {
  deliveryId: string;
  body: Record<string, unknown>;
}

export interface SignedWebhook {
  headers: Record<string, string>;
  body: string;
}

/** The body is copied, so a webhook delivered late still tells of its own moment. */
export function newWebhook(workspace: Workspace, body: Record<string, unknown>): Webhook {
  const { organizationId, webhookId } = workspace;
  return {
    deliveryId: randomUUID(),
    body: structuredClone({ ...body, organizationId, webhookTimestamp: Date.now(), webhookId }),
  };
}

/** As in Linear's retries, the delivery ID stays while the timestamp and signature are new. */
export function signWebhook(webhook: Webhook, secret: string, timestamp = Date.now()): SignedWebhook {
  const body = JSON.stringify({ ...webhook.body, webhookTimestamp: timestamp });
  const headers = {
    'Content-Type': 'application/json; charset=utf-8',
    'Linear-Delivery': webhook.deliveryId,
    'Linear-Event': encodeURIComponent(String(webhook.body.type).toWellFormed()),
    'Linear-Signature': createHmac('sha256', secret).update(body).digest('hex'),
  };
  return { headers, body };
}

/** One attempt. Status 0 means no answer in time, and the text then says why. */
export async function postWebhook(url: string, signed: SignedWebhook): Promise<{ status: number; text: string }> {
  try {
    const signal = AbortSignal.timeout(DELIVERY_LIMIT_MS);
    const response = await fetch(url, { method: 'POST', redirect: 'manual', signal, ...signed });
    return { status: response.status, text: await response.text() };
  } catch (error) {
    return { status: 0, text: String(error) };
  }
}

export function teamReference({ id, key, name }: Team): Record<string, unknown> {
  return { id, key, name };
}

export function commentReference({ id, body, user, issue }: Comment): Record<string, unknown> {
  // Documents are not modelled, so a comment on one lends it its own ID.
  return { id, body, ...(user && { userId: user.id }), ...(issue ? { issueId: issue.id } : { documentContentId: id }) };
}

/** An issue as sessions and comments carry it: no number, project or labels. */
export function issueReference({ id, title, team, identifier, url }: Issue): Record<string, unknown> {
  return { id, title, teamId: team.id, team: teamReference(team), identifier, url };
}
