import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { Database } from '../store/database.js';
import type { InboxListener } from '../store/inbox-listener.js';
import type { Callers } from './callers.js';

export interface ApiDependencies {
  db: Database;
  temporal: Client;
  callers: Callers;
  inbox: InboxListener;
  leaseSeconds: number;
  /** Aborted when the server begins to stop, which ends long polls. */
  stopping: AbortSignal;
  log: Logger;
}
