/** The world's time, in whole seconds as on GitHub. Tokens and rate limits follow the wall clock instead. */
export class Clock {
  #seconds = wallSeconds();
  #held = false;

  now(): string {
    return timestamp(this.#seconds * 1_000);
  }

  /** Gives every later action the same timestamp, until `advance` or `release`. */
  hold(): void {
    this.#held = true;
  }

  release(): void {
    this.#held = false;
  }

  advance(seconds: number): void {
    this.#seconds += seconds;
  }

  /** The time of a new action: a second past the last one, or the wall clock if that is later. */
  tick(): string {
    if (!this.#held) this.#seconds = Math.max(this.#seconds + 1, wallSeconds());
    return this.now();
  }
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, 'Z');
}

export function wallSeconds(): number {
  return Math.floor(Date.now() / 1_000);
}
