import { setTimeout as pause } from 'node:timers/promises';
import type { Turn } from '../client/index.js';
import { Scope } from './scope.js';
import type { ServerLink } from './server-link.js';

/** Renews a turn's lease until it is dropped. */
export class Lease {
  readonly #lapsed = new Scope();
  readonly #withdrawn = new Scope(this.#lapsed.signal);
  #expiry: NodeJS.Timeout | undefined;
  #isCancelled = false;

  constructor(link: ServerLink, turn: Turn) {
    this.#renew(link, turn).catch((error: unknown) => this.#withdrawn.abort(error));
  }

  /** The agent must stop: the turn was stopped or handed off, or its lease has lapsed. */
  get withdrawn(): AbortSignal {
    return this.#withdrawn.signal;
  }

  /** No renewal came through in time, so the server would refuse the turn's outcome. */
  get lapsed(): AbortSignal {
    return this.#lapsed.signal;
  }

  /** It lapsed, or the server took it away. A heartbeat that was merely refused is neither. Ask before dropping it. */
  get isLost(): boolean {
    return this.#isCancelled || this.lapsed.aborted;
  }

  drop(): void {
    clearTimeout(this.#expiry);
    this.#lapsed.abort();
  }

  async #renew(link: ServerLink, { id, leaseSeconds }: Turn): Promise<never> {
    // A renewal is known only once its wait is over, so a short wait leaves most of the lease for an outage.
    const waitSeconds = Math.min(leaseSeconds / 4, 10);
    let renewedAt = performance.now();
    // The lease is new, so the prompt goes first.
    await pause(50, undefined, { signal: this.withdrawn });
    for (;;) {
      this.withdrawn.throwIfAborted();
      this.#expireIn(renewedAt + leaseSeconds * 1000 - performance.now());
      let tries = 0;
      const { cancelled } = await link.persist(
        this.withdrawn,
        (api, signal) => {
          renewedAt = performance.now();
          // After an outage there may be no time left to wait.
          return api.heartbeat(id, tries++ === 0 ? waitSeconds : 0, signal);
        },
        waitSeconds * 2 + 1,
      );
      this.#isCancelled = cancelled;
      if (cancelled) throw new Error('The turn was stopped, handed off or given to another runner.');
    }
  }

  #expireIn(milliseconds: number): void {
    clearTimeout(this.#expiry);
    const lapse = (): void => this.#lapsed.abort(new Error('The lease could not be renewed in time.'));
    this.#expiry = setTimeout(lapse, Math.max(milliseconds, 0));
  }
}
