import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RosterEntry } from '../../client/index.js';
import { api } from '../data/client.js';
import { dollars } from './amounts.js';
import { Spending } from './spending.js';

/** What an agent has spent this month, against its budgets. */
export function AgentSpending({ agent }: { agent: RosterEntry }): ReactNode {
  const { handle, budget, reportsCost } = agent;
  // The roster has the total too, but not whether some turns are missing from it.
  const { data: rows } = useQuery({ queryKey: ['lists', 'usage'], queryFn: () => api.readUsage({ by: 'agent' }) });
  if (!rows) return null;
  const month = rows.find(({ name }) => name === handle);
  const hasBudget = budget.perMonthUsd !== null || budget.perTopicUsd !== null;
  return (
    <div className="agent-spending">
      <Spending
        costUsd={month?.costUsd ?? null}
        isLowerBound={(month?.turnsWithoutCost ?? 0) > 0}
        isUnused={!month}
        budgetUsd={budget.perMonthUsd}
        period="this month"
      />
      {budget.perTopicUsd !== null && <span className="muted">Up to {dollars(budget.perTopicUsd)} a topic</span>}
      {reportsCost === false && <span className={hasBudget ? 'warn' : 'muted'}>{noCostWarning(handle)}</span>}
    </div>
  );
}

export const noCostWarning = (agent: string): string => `@${agent} reports no cost, so a budget cannot limit it.`;
