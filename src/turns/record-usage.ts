import { type Account, tokenOpens } from '../accounts/account.js';
import type { Usage } from '../conversations/topic.js';
import { canSee, lockTopic } from '../conversations/topics.js';
import { usageJson } from '../conversations/usage-totals.js';
import { type Database, theRow, type Transaction, transaction } from '../platform/postgres/database.js';
import { type Statement, write } from '../platform/postgres/statement.js';
import { applyMonthBudget, applyTopicBudget } from './budgets.js';
import { proveAgentWorks } from './trials.js';
import type { WorkflowsToWake } from './turn.js';
import { getOwnTurn, noSuchTurn } from './turns.js';

export type UsageReport = { [Name in keyof Usage]?: number } & { model?: string };

/**
 * Keeps the greatest of each total that a turn has reported, so a repeat or a late report adds nothing, and applies
 * the budgets. Returns what this report added.
 */
export function recordUsage(
  db: Database,
  agent: Account,
  turnId: string,
  report: UsageReport,
): Promise<{ added: Record<keyof Usage, number>; toWake: WorkflowsToWake }> {
  return transaction(db, async (tx) => {
    const { topicId, state } = await getOwnTurn(tx, turnId, agent.id);
    if (!tokenOpens(agent, topicId)) throw noSuchTurn(turnId);
    const topic = await lockTopic(tx, topicId);
    const before = await readTurnUsage(tx, turnId);
    await tx.query(
      `INSERT INTO turn_usage AS known
       SELECT id, agent_id, topic_id, started_at, $2, $3, $4, $5, $6 FROM turns WHERE id = $1
       ON CONFLICT (turn_id) DO UPDATE SET
         cost_usd = greatest(known.cost_usd, excluded.cost_usd),
         input_tokens = greatest(known.input_tokens, $3),
         output_tokens = greatest(known.output_tokens, $4),
         cached_tokens = greatest(known.cached_tokens, $5),
         model = coalesce($6, known.model)`,
      [turnId, report.costUsd, report.inputTokens, report.outputTokens, report.cachedTokens, report.model],
    );
    const after = await readTurnUsage(tx, turnId);
    const gain = (name: keyof Usage): number => (after[name] ?? 0) - (before[name] ?? 0);
    const added = {
      costUsd: gain('costUsd'),
      inputTokens: gain('inputTokens'),
      outputTokens: gain('outputTokens'),
      cachedTokens: gain('cachedTokens'),
    };

    const isProof = state === 'open' && added.outputTokens > 0 && (await proveAgentWorks(tx, agent.id, turnId));
    // The topic may have been handed off since the turn ended.
    const holder = (await canSee(tx, topicId, agent.id)) ? agent : { id: topic.agentId, handle: topic.agent };
    const isSpent =
      added.costUsd > 0
        ? [await applyTopicBudget(tx, topic, holder, added.costUsd), await applyMonthBudget(tx, agent, added.costUsd)]
        : [];
    return {
      added,
      toWake: {
        topicIds: isProof ? [topicId] : [],
        agentIds: isSpent.includes(true) ? [...new Set([agent.id, holder.id])] : [],
      },
    };
  });
}

/** So that a total can say how many of its turns reported nothing. A deferred one is taken to have done nothing. */
export function recordUnknownUsage(turnId: string): Statement<void> {
  return write(
    `INSERT INTO turn_usage SELECT id, agent_id, topic_id, started_at FROM turns
     WHERE id = $1 AND deferral IS NULL ON CONFLICT DO NOTHING`,
    [turnId],
  );
}

async function readTurnUsage(tx: Transaction, turnId: string): Promise<Usage> {
  const query = `SELECT ${usageJson} AS usage FROM turn_usage WHERE turn_id = $1`;
  return theRow(await tx.query<{ usage: Usage }>(query, [turnId])).usage;
}
