import type { EventEmitter } from 'node:events';
import type { Activity, ExternalUrl } from './records.js';
import type { Webhook } from './webhook.js';

/** Emitted synchronously, as each is stored. */
export interface LinearEvents {
  activity: [sessionId: string, activity: Activity];
  externalUrl: [sessionId: string, link: ExternalUrl];
  /** Those just added to the outbox. */
  webhooks: [webhooks: Webhook[]];
}

/** Webhooks with no caller to return them to. Nothing sends them, so a test picks their order and their fate. */
export class Outbox {
  readonly webhooks: Webhook[] = [];
  readonly #events: EventEmitter<LinearEvents>;

  constructor(events: EventEmitter<LinearEvents>) {
    this.#events = events;
  }

  add(...webhooks: Webhook[]): void {
    this.webhooks.push(...webhooks);
    this.#events.emit('webhooks', webhooks);
  }
}
