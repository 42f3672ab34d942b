import { cache } from './client.js';

/** For each key that is being read, whether it has changed again since that read began. */
const changedAgain = new Map<string, boolean>();

/** Reads again all that is under a key. A burst of calls makes few reads, and one of them begins after the last call. */
export function refresh(queryKey: string[], restMs = 100): void {
  const name = queryKey.join('/');
  const isRunning = changedAgain.has(name);
  changedAgain.set(name, true);
  if (!isRunning) void readUntilCurrent();

  async function readUntilCurrent(): Promise<void> {
    while (changedAgain.get(name)) {
      // A read that is under way may have begun before the change, and must not pass for the one after it.
      await cache.refetchQueries({ queryKey, fetchStatus: 'fetching' }, { cancelRefetch: false });
      changedAgain.set(name, false);
      await cache.invalidateQueries({ queryKey });
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    changedAgain.delete(name);
  }
}

/** Each by itself, so that a slow answer from Temporal holds up no conversation. */
export function refreshAll(): void {
  for (const key of ['me', 'lists', 'topic', 'log', 'accounts', 'operations']) refresh([key]);
}
