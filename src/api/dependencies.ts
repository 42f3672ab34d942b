import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { Metrics } from '../platform/metrics.js';
import type { Database } from '../platform/postgres/database.js';
import type { WakeUps } from '../platform/postgres/wake-ups.js';
import type { EpicSettings } from '../platform/settings/config.js';
import type { Forges } from '../providers/forges.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import type { Callers } from './callers.js';
import type { Attend } from './presence.js';
import type { WritesPerHour } from '../writes/budget.js';

export interface ApiDependencies {
  db: Database;
  temporal: Client;
  publicUrl: string | undefined;
  appUrl: string;
  temporalUiUrl: string | undefined;
  callers: Callers;
  wakeUps: WakeUps;
  /** Takes on a wake-up of workflows that has failed. */
  wakeLater: (toWake: WorkflowsToWake) => void;
  attend: Attend;
  forges: Forges;
  leaseSeconds: number;
  automaticTurnCap: number;
  turnsPerHour: number;
  writesPerHour: WritesPerHour;
  epics: EpicSettings;
  metrics: Metrics;
  /** Aborted when the server begins to stop, which ends long polls. */
  stopping: AbortSignal;
  log: Logger;
}
