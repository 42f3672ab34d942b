import { createHmac, randomUUID } from 'node:crypto';
import { userShape } from './account-shapes.js';
import { EVENTS, grants } from './permissions.js';
import type { Json, Repository, User } from './records.js';
import { repositoryShape } from './repository-shape.js';
import { toJson } from './to-json.js';
import type { World } from './world.js';

const DELIVERY_LIMIT_MS = 10_000;

export interface Webhook {
  deliveryId: string;
  event: string;
  /** An ID past 2^53 is a bigint here, so serialise it with `sign`. */
  body: Json;
}

export interface SignedWebhook {
  headers: Record<string, string>;
  body: string;
}

/** The body is copied, so a webhook delivered late still tells of its own moment. */
export function newWebhook(event: string, body: Json): Webhook {
  return { deliveryId: randomUUID(), event, body: structuredClone(body) };
}

/** None unless the main App is installed there, and the installation has the event and its permission. */
export function repositoryWebhooks(
  world: World,
  repository: Repository,
  event: string,
  sender: User | null,
  body: Json,
): Webhook[] {
  const installation = world.installation(world.mainApp, repository);
  const needed = EVENTS[event];
  if (!needed) throw new Error(`The GitHub stand-in has no permission for the event ${event}.`);
  if (!installation?.events.includes(event) || !grants(installation.permissions, needed)) return [];
  const { owner } = repository;
  const envelope = {
    repository: repositoryShape(world, repository),
    organization: { login: owner.login, id: owner.id, node_id: owner.nodeId },
    sender: userShape(world, sender ?? world.user('ghost'), 'webhook'),
    installation: { id: installation.id, node_id: `II_${installation.id}` },
  };
  return [newWebhook(event, { ...body, ...envelope })];
}

/** The signature covers the bytes sent, and neither the event nor the delivery ID. */
export function signWebhook(webhook: Webhook, secret: string, form = false): SignedWebhook {
  const payload = toJson(webhook.body);
  const body = form ? new URLSearchParams({ payload }).toString() : payload;
  const headers = {
    'Content-Type': form ? 'application/x-www-form-urlencoded' : 'application/json',
    'X-GitHub-Delivery': webhook.deliveryId,
    'X-GitHub-Event': webhook.event,
    'X-Hub-Signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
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
