// The App's log of its attempts to deliver webhooks.
import type { Access } from './access.js';
import type { Routes } from './call.js';
import { timestamp } from './clock.js';
import type { Json } from './records.js';
import { found } from './refusal.js';
import type { Webhook } from './webhook.js';
import type { World } from './world.js';

const KEPT_MS = 3 * 86_400_000;

interface Attempt {
  /** Past 2^53, as on GitHub. */
  id: bigint;
  webhook: Webhook;
  at: number;
  /** 0 if no answer came. */
  status: number;
  redelivery: boolean;
}

export class DeliveryLog {
  readonly #attempts: Attempt[] = [];
  readonly #tried = new Set<string>();

  record(webhook: Webhook, status: number): void {
    const id = 2n ** 61n + BigInt(this.#attempts.length);
    this.#attempts.push({ id, webhook, at: Date.now(), status, redelivery: this.#tried.has(webhook.deliveryId) });
    this.#tried.add(webhook.deliveryId);
  }

  routes(world: World, access: Access): Routes {
    const kept = (token: string): Attempt[] =>
      access.app(token) === world.mainApp ? this.#attempts.filter(({ at }) => at > Date.now() - KEPT_MS) : [];
    return {
      // Newest first, and paged by a cursor alone.
      'GET /app/hook/deliveries': ({ token, query }) => {
        const size = Math.min(Number(query.get('per_page')) || 30, 100);
        const before = query.get('cursor')?.replace('v1_', '');
        const rest = kept(token).filter(({ id }) => !before || id < BigInt(before));
        const listed = rest.slice(-size).reverse();
        const next = `<${world.apiUrl}/app/hook/deliveries?per_page=${size}&cursor=v1_${listed.at(-1)?.id}>; rel="next"`;
        const headers: Record<string, string> = rest.length > size ? { Link: next } : {};
        return { headers, body: listed.map(summary) };
      },

      'GET /app/hook/deliveries/:id': ({ token, params }) => {
        const attempt = found(kept(token).find(({ id }) => String(id) === params.id));
        const { event, deliveryId, body } = attempt.webhook;
        const request = { headers: { 'X-GitHub-Event': event, 'X-GitHub-Delivery': deliveryId }, payload: body };
        return { body: { ...summary(attempt), request, response: { headers: {}, payload: '' } } };
      },
    };
  }
}

function summary({ id, webhook: { deliveryId, event, body }, at, status, redelivery }: Attempt): Json {
  const idOf = (part: unknown): unknown => (part as Json | undefined)?.id ?? null;
  return {
    id,
    guid: deliveryId,
    delivered_at: timestamp(at),
    redelivery,
    duration: 0.1,
    status: status === 0 ? 'failed to connect' : status < 300 ? 'OK' : `Invalid HTTP Response: ${status}`,
    status_code: status,
    event,
    action: body.action ?? null,
    installation_id: idOf(body.installation),
    repository_id: idOf(body.repository),
  };
}
