const HOUR_MS = 60 * 60_000;
const REAL_LIMITS = { requests: 5_000, complexity: 2_000_000 };
const UNREACHABLE = { requests: 1_000_000_000, complexity: 1_000_000_000_000 };

export interface BudgetLeft {
  requests?: number;
  /** In points. */
  complexity?: number;
  /** An hour when absent. The reset refills each named budget to Linear's real limit, or to what was set if more. */
  resetInMs?: number;
}

/** The app's hourly limit on requests and complexity points, shared by all its tokens. */
export class Budget {
  #limits = UNREACHABLE;
  #left = { ...UNREACHABLE };
  #resetAt = Date.now() + HOUR_MS;

  set({ resetInMs = HOUR_MS, ...left }: BudgetLeft): void {
    const limit = (kind: keyof typeof left): number => Math.max(REAL_LIMITS[kind], left[kind] ?? UNREACHABLE[kind]);
    this.#limits = { requests: limit('requests'), complexity: limit('complexity') };
    this.#left = {
      requests: left.requests ?? UNREACHABLE.requests,
      complexity: left.complexity ?? UNREACHABLE.complexity,
    };
    this.#resetAt = Date.now() + resetInMs;
  }

  /** False, with nothing spent, if too little is left. */
  spend(kind: 'requests' | 'complexity', amount: number): boolean {
    this.#refill();
    if (this.#left[kind] < amount) return false;
    this.#left[kind] -= amount;
    return true;
  }

  headers(): Record<string, number> {
    this.#refill();
    return {
      'X-RateLimit-Requests-Limit': this.#limits.requests,
      'X-RateLimit-Requests-Remaining': this.#left.requests,
      'X-RateLimit-Requests-Reset': this.#resetAt,
      'X-RateLimit-Complexity-Limit': this.#limits.complexity,
      'X-RateLimit-Complexity-Remaining': this.#left.complexity,
      'X-RateLimit-Complexity-Reset': this.#resetAt,
    };
  }

  #refill(): void {
    if (Date.now() < this.#resetAt) return;
    this.#left = { ...this.#limits };
    this.#resetAt = Date.now() + HOUR_MS;
  }
}
