import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { CallLinear } from '../linear/client.js';
import type { Metrics } from '../metrics.js';
import type { Database } from '../store/database.js';

export interface Dependencies {
  db: Database;
  temporal: Client;
  linear: CallLinear;
  publicUrl: string;
  log: Logger;
  metrics: Metrics;
}
