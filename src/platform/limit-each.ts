import pLimit, { type LimitFunction } from 'p-limit';

export interface LimitEach {
  /** Runs `work` once the key has a free place. */
  <Result>(key: string, work: () => Promise<Result>): Promise<Result>;
  /** How many of the key's are running or waiting. */
  count(key: string): number;
}

/** A limit on concurrency for each key. A key with nothing under way takes no memory. */
export function limitEach(atOnce: number): LimitEach {
  const keys = new Map<string, { limit: LimitFunction; count: number }>();
  async function run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const own = keys.get(key) ?? { limit: pLimit(atOnce), count: 0 };
    keys.set(key, own);
    own.count += 1;
    try {
      return await own.limit(work);
    } finally {
      own.count -= 1;
      if (own.count === 0) keys.delete(key);
    }
  }
  return Object.assign(run, { count: (key: string) => keys.get(key)?.count ?? 0 });
}
