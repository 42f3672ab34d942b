import type { Account } from '../accounts/account.js';
import type { ServedTopic } from '../conversations/topics.js';
import type { Transaction } from '../platform/postgres/database.js';
import { onlyRow, type Statement } from '../platform/postgres/statement.js';
import { raiseAlert } from '../platform/raise-alert.js';
import { utcMinute } from '../platform/text.js';
import { holdsSql } from '../status/waiting.js';
import { applyTopicBudget, topicLimitSql } from './budgets.js';
import { claimTrials } from './trials.js';
import type { TurnKey } from './turn.js';
import { turnLimitEnd } from './wait.js';
import { putWait, until } from './waits.js';

export interface Admission {
  /** Of the topic's turns in the last hour. */
  startTimes: number[];
  hasBudget: boolean;
  hasWaits: boolean;
}

export function selectAdmission(topicId: string, agentId: string): Statement<Admission> {
  return onlyRow<Admission>(
    `SELECT ${topicLimitSql('$1', '$2')} IS NOT NULL AS "hasBudget",
       EXISTS (SELECT FROM waits WHERE ${holdsSql('$2', '$1')}) AS "hasWaits",
       ARRAY(SELECT (extract(epoch FROM started_at) * 1000)::float8 FROM turns
         WHERE topic_id = $1 AND started_at > greatest(now() - interval '1 hour', turns_counted_from)
         ORDER BY started_at) AS "startTimes"
     FROM topics WHERE id = $1`,
    [topicId, agentId],
  );
}

/**
 * Decides whether a turn may begin in a locked topic. `waits`: a limit has been reached, and a wait has begun for it.
 * `held`: another caller has just taken the trial, or begun a wait.
 */
export async function admitTurn(
  tx: Transaction,
  turn: TurnKey,
  { topic, admission: { startTimes, hasBudget, hasWaits } }: { topic: ServedTopic; admission: Admission },
  { agent, turnsPerHour }: { agent: Account; turnsPerHour: number },
): Promise<'admitted' | 'waits' | 'held'> {
  if ((hasBudget || topic.epicTopicId) && (await applyTopicBudget(tx, topic, agent, 0))) return 'waits';

  const end = turnLimitEnd(startTimes, turnsPerHour);
  if (end === undefined) return !hasWaits || (await claimTrials(tx, agent.id, turn)) ? 'admitted' : 'held';
  const reason = `This topic has had ${startTimes.length} turns in an hour, which is its limit.`;
  await putWait(tx, {
    kind: 'turn_limit',
    reason,
    agentId: agent.id,
    topicId: topic.id,
    timing: until(Math.ceil(end)),
  });
  await raiseAlert(tx, {
    id: `turn-limit-${topic.id.slice(0, 8)}`,
    message: `${topic.name} in #${topic.channel} had ${startTimes.length} turns in an hour, so its work was held until ${utcMinute(new Date(end))}.`,
    remedy:
      "Look for a loop, such as an agent that comments through a person's login, and stop the topic if there is one. " +
      'If the work is real, raise DOORSILL_TURNS_PER_HOUR.',
  });
  return 'waits';
}
