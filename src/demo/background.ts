import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import type { Teardown } from '../platform/teardown.js';

/** The parts that run until teardown. If one fails, the story says which, and does not wait for a step in vain. */
export class Background {
  readonly failed: Promise<never>;
  #fail: (error: Error) => void = () => undefined;

  constructor(private readonly teardown: Teardown) {
    this.failed = new Promise((_resolve, reject) => (this.#fail = reject));
    this.failed.catch(() => undefined);
  }

  run(name: string, work: (stopping: AbortSignal) => Promise<void>): void {
    const stopping = new AbortController();
    const ended = work(stopping.signal);
    this.watch(name, ended);
    this.teardown.add(() => {
      stopping.abort();
      return Promise.allSettled([ended]);
    });
  }

  watch(name: string, ended: Promise<unknown>): void {
    ended.catch((error: unknown) => this.#fail(new OperatorError(`${name} stopped. ${messageOf(error)}`)));
  }
}
