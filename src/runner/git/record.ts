import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';

const record = z.object({
  /** `making`: no agent has been in it yet. `made`: it still has to be set up. */
  stage: z.enum(['making', 'made', 'ready']),
  /** Where it was before a move that its submodules and large files have yet to follow. */
  movedFrom: z.string().optional(),
  /** Why they could not be had, the last time. */
  contentsFailure: z.string().optional(),
  /** What has been done to it since the agent last finished a turn. */
  untold: z.array(z.string()).default([]),
  /** The merged pull requests that its branch has been checked against. */
  checkedMerges: z.array(z.number()).default([]),
  /** The commit that each branch began at, and that each had on the remote when it was last seen there. */
  startedAt: z.record(z.string(), z.string()).default({}),
  pushed: z.record(z.string(), z.string()).default({}),
  /** The base's commit that the agent has last been told of. */
  baseTip: z.string().optional(),
  /** The paths that had changes before set-up was first tried. */
  beforeSetUp: z.array(z.string()).optional(),
  /** The paths that set-up changed, each with how it left them. While they stay so, they are nobody's work. */
  leftBySetUp: z.record(z.string(), z.string()).default({}),
  /** It is for a fork's pull request, so it is neither set up nor torn down. */
  skipsSetUp: z.boolean().optional(),
  lastTurnId: z.string().optional(),
});

/** What the runner knows of a worktree that git cannot tell it. */
export type WorktreeRecord = z.infer<typeof record>;

export function newRecord(stage: WorktreeRecord['stage']): WorktreeRecord {
  return record.parse({ stage });
}

/** A worktree of an earlier release has none. Losing one costs only another set-up. */
export function readRecord(file: string): WorktreeRecord {
  try {
    return record.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return newRecord('made');
  }
}

export function saveRecord(file: string, saved: WorktreeRecord): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(saved));
}
