import { pruneBatch } from '../operations/prune.js';
import type { Dependencies } from './dependencies.js';

export interface PruneActivities {
  /** Returns how many rows it deleted. Safe to repeat: what is gone stays gone. */
  pruneBatch(keepDays: number): Promise<number>;
}

/** Small enough that no delete holds its locks for long. */
const batchRows = 2000;

export function createPruneActivities({ db }: Dependencies): PruneActivities {
  return { pruneBatch: (keepDays) => pruneBatch(db, new Date(Date.now() - keepDays * 86_400_000), batchRows) };
}
