import { EventEmitter } from 'node:events';
import type { PoolClient } from 'pg';
import type { Database } from './database.js';

export interface InboxListener {
  /**
   * Calls `wake` whenever the agent may have new work, until the returned function is called. A lost connection
   * wakes everyone, and the next `watch` makes a new one.
   */
  watch(agentId: string, wake: () => void): Promise<() => void>;
  close(): Promise<void>;
}

/** One listening connection serves all the long polls of a process. */
export function createInboxListener(db: Database): InboxListener {
  const watchers = new EventEmitter().setMaxListeners(0);
  let listening: Promise<PoolClient> | undefined;

  async function listen(): Promise<PoolClient> {
    const client = await db.connect();
    await client.query('LISTEN inbox').catch((error: unknown) => {
      client.release(true);
      throw error;
    });
    client.on('notification', ({ payload = '' }) => watchers.emit(payload));
    client.once('error', () => {
      listening = undefined;
      client.release(true);
      for (const agentId of watchers.eventNames()) watchers.emit(agentId);
    });
    return client;
  }

  return {
    async watch(agentId, wake) {
      listening ??= listen().catch((error: unknown) => {
        listening = undefined;
        throw error;
      });
      await listening;
      watchers.on(agentId, wake);
      return () => watchers.off(agentId, wake);
    },
    async close() {
      const client = await listening?.catch(() => undefined);
      client?.removeAllListeners('error').on('error', () => undefined);
      client?.release(true);
    },
  };
}
