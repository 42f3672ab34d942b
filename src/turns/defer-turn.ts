import type { Account } from '../accounts/account.js';
import { lockTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { giveBack } from './end-turn.js';
import { judgeEnd } from './ending.js';
import { hasPendingItems } from './inbox.js';
import type { WorkflowsToWake } from './turn.js';
import { getOwnTurn, lockTurn } from './turns.js';
import { refuseUnlessAhead, timingAfterDeferral } from './wait.js';
import { lockDeferral, putWait } from './waits.js';

export interface Deferral {
  reason: string;
  until?: string;
  scope: 'topic' | 'agent';
}

/** Ends a turn at no cost to its items, and holds them. A repeat changes nothing, and nor does a cancelled turn. */
export function deferTurn(db: Database, agent: Account, turnId: string, deferral: Deferral): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const { topicId } = await getOwnTurn(tx, turnId, agent.id);
    const topic = await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    const toWake = { turns: turn?.settled ? [] : [{ turnId, topicId }], agentIds: [agent.id], topicIds: [topicId] };
    if (!turn || turn.isDeferred || judgeEnd(turn, 'cancelled') === 'ignore') return toWake;
    const until = deferral.until === undefined ? null : Date.parse(deferral.until);
    if (until !== null) refuseUnlessAhead('until', until, Date.now());

    await giveBack(tx, turnId, turn);
    await tx.query('UPDATE turns SET deferral = $2 WHERE id = $1', [turnId, deferral.reason]);
    const isTopics = deferral.scope === 'topic' || (until === null && (await failsWhileOthersWork(tx, turnId)));
    const held = isTopics ? topicId : null;
    // After its lease ran out, the work may have been stopped, handed off or done by a later turn.
    if (held && (topic.isStopped || !(await hasPendingItems(tx, turnId)))) return toWake;
    const known = await lockDeferral(tx, agent.id, held);
    const timing = timingAfterDeferral(known?.timing, { until, isTrial: known?.trialTurnId === turnId }, Date.now());
    if (timing)
      await putWait(tx, { kind: 'deferred', reason: deferral.reason, agentId: agent.id, topicId: held, timing });
    return toWake;
  });
}

/**
 * Whether the topic's last turn was deferred too, and the agent has completed work elsewhere since. The fault then
 * follows the topic, as with a conversation too large for the quota, and must not hold up the rest.
 */
async function failsWhileOthersWork(tx: Transaction, turnId: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    `SELECT FROM turns this, LATERAL (
       SELECT deferral, ended_at FROM turns
       WHERE topic_id = this.topic_id AND agent_id = this.agent_id AND started_at < this.started_at
       ORDER BY started_at DESC LIMIT 1) last
     WHERE this.id = $1 AND last.deferral IS NOT NULL AND EXISTS (
       SELECT FROM turn_usage JOIN turns other ON other.id = turn_id
       WHERE turn_usage.agent_id = this.agent_id AND turn_usage.started_at > last.ended_at AND other.state = 'completed')`,
    [turnId],
  );
  return rowCount === 1;
}
