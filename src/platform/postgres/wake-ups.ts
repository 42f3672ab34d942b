import { EventEmitter } from 'node:events';
import type { PoolClient } from 'pg';
import type { Database, Queryable } from './database.js';

/** An agent's ID is the key of its inbox, which triggers wake. */
export const sweepsKey = 'sweeps';
/** Triggers wake this one too, and say after a space what has changed. */
export const changesKey = 'changes';

/** Takes effect when the transaction commits. */
export async function wakeUp(db: Queryable, key: string): Promise<void> {
  await db.query(`SELECT pg_notify('wake_ups', $1)`, [key]);
}

export interface WakeUps {
  /**
   * Calls `wake` whenever what `key` names may have changed, until the returned function is called. A lost connection
   * wakes everyone with no detail, and the next `watch` makes a new one.
   */
  watch(key: string, wake: (detail?: string) => void): Promise<() => void>;
  close(): Promise<void>;
}

/** One listening connection serves all the long polls of a process. */
export function createWakeUps(db: Database): WakeUps {
  const watchers = new EventEmitter().setMaxListeners(0);
  let listening: Promise<PoolClient> | undefined;

  async function listen(): Promise<PoolClient> {
    const client = await db.connect();
    await client.query('LISTEN wake_ups').catch((error: unknown) => {
      client.release(true);
      throw error;
    });
    client.on('notification', ({ payload = '' }) => {
      const [key = '', detail] = payload.split(' ');
      watchers.emit(key, detail);
    });
    client.once('error', () => {
      listening = undefined;
      client.release(true);
      for (const key of watchers.eventNames()) watchers.emit(key);
    });
    return client;
  }

  return {
    async watch(key, wake) {
      listening ??= listen().catch((error: unknown) => {
        listening = undefined;
        throw error;
      });
      await listening;
      watchers.on(key, wake);
      return () => watchers.off(key, wake);
    },
    async close() {
      const client = await listening?.catch(() => undefined);
      client?.removeAllListeners('error').on('error', () => undefined);
      client?.release(true);
    },
  };
}
