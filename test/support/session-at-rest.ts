import { expect } from 'vitest';
import { searchAttributes } from '../../src/platform/temporal/search-attributes.js';
import type { Deployment } from './deployment.js';

/**
 * Resolves when Doorsill has nothing left to tell the session. Its workflow has then ended, or is only watching
 * work that is still to be done.
 */
export async function sessionAtRest({ db, temporal }: Pick<Deployment, 'db' | 'temporal'>, sessionId: string) {
  async function activity(): Promise<string> {
    const due = await db.query(`SELECT FROM linear_session_updates WHERE session_id = $1 AND state = 'due'`, [
      sessionId,
    ]);
    const { status, raw, typedSearchAttributes } = await temporal.workflow.getHandle(`session/${sessionId}`).describe();
    if (status.name !== 'RUNNING') return 'at rest';
    const stage = String(typedSearchAttributes.get(searchAttributes.stage));
    if (stage !== 'watching') return stage;
    return due.rowCount || raw.pendingWorkflowTask || raw.pendingActivities?.length ? 'sending' : 'at rest';
  }
  await expect.poll(activity, { interval: 50 }).toBe('at rest');
}
