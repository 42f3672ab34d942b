import { sightingSeconds } from '../accounts/channel.js';
import { noteSighting } from '../accounts/presence.js';
import { messageOf } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import { throttle } from '../platform/throttle.js';

/** Shows the agent as online until the result is disposed of, and for a little while after. */
export type Attend = (agentId: string) => Disposable;

/** No turn waits for these writes, and a busy agent costs no more of them than an idle one. */
export function createPresence(db: Database, warn: (message: string) => void): Attend {
  const everyMs = sightingSeconds.every * 1000;
  const isDue = throttle(everyMs);

  function note(agentId: string): void {
    if (!isDue(agentId)) return;
    noteSighting(db, agentId).catch((error: unknown) => warn(`Could not note an agent as online: ${messageOf(error)}`));
  }

  return (agentId) => {
    note(agentId);
    const timer = setInterval(note, everyMs / 3, agentId);
    return { [Symbol.dispose]: () => clearInterval(timer) };
  };
}
