/** Counts a turn's working time against its limit. */
export class TurnClock {
  readonly #onTimeUp: () => void;
  #leftMs: number;
  #runningSince = 0;
  #pauses = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(limitSeconds: number, onTimeUp: () => void) {
    this.#leftMs = limitSeconds * 1000;
    this.#onTimeUp = onTimeUp;
    this.#run();
  }

  /** Waits may overlap. The clock runs again when the last one ends. */
  async pausedFor<Result>(wait: () => Promise<Result>): Promise<Result> {
    this.#pause();
    try {
      return await wait();
    } finally {
      if (--this.#pauses === 0) this.#run();
    }
  }

  stop(): void {
    this.#pause();
  }

  #run(): void {
    this.#runningSince = performance.now();
    this.#timer = setTimeout(this.#onTimeUp, Math.max(this.#leftMs, 0));
  }

  #pause(): void {
    if (this.#pauses++ > 0) return;
    clearTimeout(this.#timer);
    this.#leftMs -= performance.now() - this.#runningSince;
  }
}
