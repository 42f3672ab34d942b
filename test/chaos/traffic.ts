import { EventEmitter } from 'node:events';
import type { Passed } from './balancer.js';
import { type Exchange, markersIn, type Offer, textOf } from './evidence.js';

/** What has passed between Doorsill and its callers. */
export class Traffic {
  readonly exchanges: Exchange[] = [];
  readonly errors: string[] = [];
  /** How often each other failure was answered, for whoever looks into a finding. */
  readonly refusals: Record<string, number> = {};
  /** By turn. */
  readonly offers = new Map<string, Offer>();
  /** The first offer that held each marker. */
  readonly heard = new Map<string, Offer>();
  /** By token. */
  readonly handles = new Map<string, string>();
  /** `doubt`: a topic has a turn that is a second attempt, or that holds an item of an earlier turn. */
  readonly events = new EventEmitter<{ doubt: [topicId: string] }>();
  readonly #itemIds = new Set<string>();

  note({ request: { method, url = '', headers }, sent, status, answer }: Passed): void {
    if (status >= 400) {
      const line = `${method} ${url}: ${status} ${answer.toString().slice(0, 400)}`;
      if (status === 500) this.errors.push(line);
      const kind = line.replace(/[\da-f-]{36}/g, 'ID');
      this.refusals[kind] = (this.refusals[kind] ?? 0) + 1;
    }
    const [, turnId = '', verb] = /^\/api\/v1\/turns\/(.+)\/(\w+)$/.exec(url) ?? [];
    if (verb === 'complete') this.exchanges.push({ completed: turnId, status, heard: JSON.parse(String(sent)).heard });
    if (status !== 200) return;
    const about = { agent: this.handles.get(headers.authorization?.split(' ')[1] ?? '') ?? '', at: Date.now() };
    if (url === '/api/v1/turns') this.#offer({ ...about, offered: JSON.parse(String(answer)) });
    if (verb !== 'items') return;
    const { items } = JSON.parse(String(answer));
    if (items.length > 0)
      this.#offer({ ...about, offered: { ...this.offers.get(turnId)!.offered, items }, isJoining: true });
  }

  #offer(offer: Offer): void {
    const { id, items, topic, attempt } = offer.offered;
    this.exchanges.push(offer);
    if (!offer.isJoining) this.offers.set(id, offer);
    if (attempt > 1 || items.some((item) => this.#itemIds.has(item.id))) this.events.emit('doubt', topic.id);
    for (const item of items) {
      this.#itemIds.add(item.id);
      for (const marker of markersIn(textOf(item))) if (!this.heard.has(marker)) this.heard.set(marker, offer);
    }
  }
}
