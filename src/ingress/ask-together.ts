import DataLoader from 'dataloader';
import pTimeout from 'p-timeout';

/**
 * One query serves all the webhooks that came together. It begins after they came, so it misses no subscription.
 * If it fails or takes over a second, each gets `whenUnsure`.
 */
export function askTogether<Key, Answer>(
  ask: (keys: readonly Key[]) => Promise<Answer[]>,
  whenUnsure: Answer,
): (key: Key) => Promise<Answer> {
  const loader = new DataLoader<Key, Answer>(
    (keys) => pTimeout(ask(keys), { milliseconds: 1000 }).catch(() => keys.map(() => whenUnsure)),
    { cache: false, batchScheduleFn: (run) => setImmediate(run) },
  );
  return (key) => loader.load(key);
}
