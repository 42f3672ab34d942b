import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Budget } from '../../client/index.js';
import { api } from '../data/client.js';
import { agentsQuery } from '../data/queries.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { topicName } from '../parts/topic-name.js';
import { noCostWarning } from './agent-spending.js';

interface ButtonProps {
  className?: string;
  children: ReactNode;
}

const done = 'The budget is saved.';
const amountOf = (typed: string): number | null => (typed === '' ? null : Number(typed));

export function AgentBudgetButton({
  agent,
  className = 'button',
  children,
}: ButtonProps & { agent: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className={className} onClick={() => setOpen(true)}>
        {children}
      </button>
      {isOpen && <AgentBudgetDialog agent={agent} onClose={() => setOpen(false)} />}
    </>
  );
}

export function TopicBudgetButton({
  topicId,
  className = 'button',
  children,
}: ButtonProps & { topicId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className={className} onClick={() => setOpen(true)}>
        {children}
      </button>
      {isOpen && <TopicBudgetDialog topicId={topicId} onClose={() => setOpen(false)} />}
    </>
  );
}

function AgentBudgetDialog({ agent, onClose }: { agent: string; onClose: () => void }): ReactNode {
  // An old copy of the roster would fill the form with old amounts.
  const { data: roster, isFetchedAfterMount } = useQuery({ ...agentsQuery, refetchOnMount: 'always' });
  const budget = roster?.find(({ handle }) => handle === agent)?.budget;
  if (!budget || !isFetchedAfterMount) return null;

  function save(field: Fields): Promise<Budget> {
    return api.setBudget(agent, { perMonthUsd: amountOf(field('month')), perTopicUsd: amountOf(field('topic')) });
  }

  return (
    <FormDialog title={`Budgets of @${agent}`} verb="Save" done={done} submit={save} onClose={onClose}>
      <p className="muted">
        At a limit the running turn finishes, and then the work waits. Leave a field empty for no limit.
      </p>
      <AmountField label="Each month, in US dollars" name="month" amount={budget.perMonthUsd} />
      <AmountField label="Each topic, in US dollars" name="topic" amount={budget.perTopicUsd} />
      <NoCostWarning agent={agent} />
    </FormDialog>
  );
}

function TopicBudgetDialog({ topicId, onClose }: { topicId: string; onClose: () => void }): ReactNode {
  const { data: topic } = useQuery({
    queryKey: ['topic', topicId, 'budget'],
    queryFn: () => api.getTopic(topicId),
    gcTime: 0,
  });
  if (!topic) return null;
  const save = (field: Fields): Promise<void> => api.setTopicBudget(topicId, amountOf(field('usd')));
  return (
    <FormDialog title={`Budget of ${topicName(topic.name)}`} verb="Save" done={done} submit={save} onClose={onClose}>
      <p className="muted">
        It covers all of this topic's turns, past ones too. Leave it empty to use the budget that @{topic.agent} has for
        each topic.
      </p>
      <AmountField label="In US dollars" name="usd" amount={topic.hasOwnBudget ? topic.budgetUsd : null} />
      <NoCostWarning agent={topic.agent} />
    </FormDialog>
  );
}

function AmountField({ label, name, amount }: { label: string; name: string; amount: number | null }): ReactNode {
  return (
    <label>
      {label}
      <input name={name} type="number" inputMode="decimal" step="any" defaultValue={amount ?? ''} data-first />
    </label>
  );
}

function NoCostWarning({ agent }: { agent: string }): ReactNode {
  const entry = useQuery(agentsQuery).data?.find(({ handle }) => handle === agent);
  return entry?.reportsCost === false && <p className="warn">{noCostWarning(agent)}</p>;
}
