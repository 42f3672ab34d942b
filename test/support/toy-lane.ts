import { randomUUID } from 'node:crypto';
import type { OriginAdapter } from '../../src/status/origin-adapter.js';
import { sessionLane } from './session-lane.js';

/** A session lane with one more form of origin, which has no provider behind it. */
export async function toyLane(own: Pick<OriginAdapter, 'send' | 'settleMs'>) {
  const account = { id: randomUUID(), handle: 'toy', kind: 'system' };
  const policy = () => ({ isMinimal: false, keepAlive: null, spareMs: 0, whoMayAnswer: '' });
  const lane = await sessionLane({}, [{ provider: 'github', form: 'thread', account, policy, ...own }]);
  await lane.db.query(`INSERT INTO accounts (id, handle, kind) VALUES ($1, 'toy', 'system')`, [account.id]);
  return lane;
}
