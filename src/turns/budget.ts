// The rules of budgets. Amounts are US dollars.
import type { Usage } from '../conversations/topic.js';
import type { Waiting } from '../status/waiting.js';

export interface Budget {
  perTopicUsd: number | null;
  perMonthUsd: number | null;
}

export type BudgetLevel = 'under' | 'near' | 'spent';

/** `near` is from 80%. Spend that is unknown reaches no limit. */
export function budgetLevel(spent: number | null, limit: number | null): BudgetLevel {
  if (spent === null || limit === null) return 'under';
  // In whole hundred-millionths, as amounts are stored, so that 80% of 0.3 is not a hair over 0.24.
  const [used, allowed] = [Math.round(spent * 1e8), Math.round(limit * 1e8)];
  if (used >= allowed) return 'spent';
  return used * 5 >= allowed * 4 ? 'near' : 'under';
}

/** Months are those of UTC. */
export function monthOf(now: Date): { start: Date; end: Date } {
  const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
  return { start: new Date(Date.UTC(year, month)), end: new Date(Date.UTC(year, month + 1)) };
}

/** An agent's spending, and what holds it. */
export interface AgentState {
  /** What holds all of its work, if anything does. */
  waiting: Waiting | null;
  openTurns: number;
  budget: Budget;
  /** This month's. */
  usage: Usage;
  /** Whether any of its last ten turns reported a cost. Null before its first. */
  reportsCost: boolean | null;
}

/** What to say of a budget that can hold nothing, if this is one. */
export function blindBudgetWarning(
  agent: string,
  { budget, reportsCost }: Pick<AgentState, 'budget' | 'reportsCost'>,
): string | undefined {
  if (reportsCost !== false || (budget.perTopicUsd === null && budget.perMonthUsd === null)) return undefined;
  return `@${agent} reports no cost, so its budget can hold nothing.`;
}
