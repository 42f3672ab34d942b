import { addAbortListener, setMaxListeners } from 'node:events';

/** An abort signal that follows its parents. Unlike `AbortSignal.any` on Node 20, it leaves nothing behind on them. */
export class Scope extends AbortController {
  constructor(...parents: AbortSignal[]) {
    super();
    setMaxListeners(0, this.signal);
    for (const parent of parents) {
      if (parent.aborted) this.abort(parent.reason);
      const following = addAbortListener(parent, () => this.abort(parent.reason));
      addAbortListener(this.signal, () => following[Symbol.dispose]());
    }
  }

  abortAfter(milliseconds: number, reason?: Error): this {
    const timer = setTimeout(() => this.abort(reason), milliseconds);
    addAbortListener(this.signal, () => clearTimeout(timer));
    return this;
  }

  /** Ends the scope when `work` ends. */
  async run<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    try {
      return await work(this.signal);
    } finally {
      this.abort();
    }
  }
}

/** Stops waiting for `work`, which goes on, and rejects with the signal's reason. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

/** Waits for `work` to settle either way, but no longer than this. */
export async function waitAtMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  await new Scope()
    .abortAfter(milliseconds)
    .run((signal) => unlessAborted(work, signal))
    .catch(() => undefined);
}
