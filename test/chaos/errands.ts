import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isRefusal } from '../../src/client/http.js';
import { ApiError } from '../../src/client/index.js';

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ApiError && statuses.includes(error.status);

/** For `catch`, where a race can rightly end in one of these refusals. */
export const ifStatus =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!hasStatus(error, ...statuses)) throw error;
  };

/** What people have begun and not finished. Whatever is left at the end is a finding. */
export class Errands {
  readonly #open = new Set<{ what: string }>();
  readonly #over = new AbortController();
  /** Aborts when the run is over. */
  readonly signal = this.#over.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  /** The latest first, since it is the step that an earlier one waits for. */
  get open(): string[] {
    return Array.from(this.#open, ({ what }) => what).reverse();
  }

  /** One that fails stays open, with its error. */
  run(what: string, work: () => Promise<unknown>): void {
    this.#during(what, work).catch((error: unknown) => this.#open.add({ what: `${what}: ${String(error)}` }));
  }

  /** Resolves with the first thing that `look` finds. */
  until<Found>(what: string, look: () => Found | Promise<Found>, everyMs = 100) {
    return this.#during(what, async () => {
      for (; ; await this.sleep(everyMs)) {
        const found = await look();
        if (found) return found;
      }
    });
  }

  /** Repeats a call through outages. A refusal is final. */
  persist<Answer>(what: string, call: () => Promise<Answer>): Promise<Answer> {
    return this.#during(what, async () => {
      for (; ; await this.sleep(500)) {
        try {
          return await call();
        } catch (error) {
          if (isRefusal(error)) throw error;
        }
      }
    });
  }

  sleep(milliseconds: number): Promise<void> {
    return setTimeout(milliseconds, undefined, { signal: this.signal });
  }

  end(): void {
    this.#over.abort();
  }

  async #during<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    const entry = { what };
    this.#open.add(entry);
    return work().finally(() => this.#open.delete(entry));
  }
}
