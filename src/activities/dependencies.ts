import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { LinearBehaviour } from '../domain/session/event.js';
import type { Forges } from '../forge/forges.js';
import type { Metrics } from '../platform/metrics.js';
import type { Database } from '../platform/postgres/database.js';

export interface Dependencies {
  db: Database;
  temporal: Client;
  forges: Forges;
  behaviour: LinearBehaviour;
  publicUrl: string;
  log: Logger;
  metrics: Metrics;
}
