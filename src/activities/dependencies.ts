import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { Metrics } from '../platform/metrics.js';
import type { Database } from '../platform/postgres/database.js';
import type { EpicSettings } from '../platform/settings/config.js';
import type { Forges } from '../providers/forges.js';
import type { OriginAdapter } from '../status/origin-adapter.js';

export interface Dependencies {
  db: Database;
  temporal: Client;
  forges: Forges;
  origins: OriginAdapter[];
  retrySeconds: number[];
  epics: EpicSettings;
  noticeSeconds: number;
  reconcileMinutes: number;
  publicUrl: string;
  appUrl: string;
  log: Logger;
  metrics: Metrics;
}
