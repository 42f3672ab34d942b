import type { ReactNode } from 'react';
import type { TopicSummary, TurnSummary, Usage } from '../../client/index.js';
import { useOwnEpic } from '../epics/queries.js';
import { Section } from '../parts/section.js';
import { useMe } from '../shell/me.js';
import { costWords, tokenWords } from '../usage/amounts.js';
import { TopicBudgetButton } from '../usage/budget-buttons.js';
import { Spending } from '../usage/spending.js';

const isUnknown = (usage: Usage): boolean => Object.values(usage).every((value) => value === null);

export function TopicUsage({ topic, turns }: { topic: TopicSummary; turns: TurnSummary[] }): ReactNode {
  const { id, usage, budgetUsd } = topic;
  const { admin } = useMe();
  const epic = useOwnEpic(id);
  const isLowerBound = epic ? epic.hasUnknownCost : topic.turnsWithoutCost > 0;
  // Usage outlives the turns, which are pruned.
  const isUnused = turns.length === 0 && isUnknown(usage);
  return (
    <Section title="Usage">
      <div className="card topic-usage">
        <div className="row-body">
          <Spending costUsd={(epic ?? usage).costUsd} isUnused={isUnused && !epic} {...{ isLowerBound, budgetUsd }} />
          {epic ? <small>With its sub-issues</small> : !isUnused && <small>{tokenWords(usage)}</small>}
        </div>
        {admin && (
          <TopicBudgetButton topicId={id} className="button quiet">
            Budget
          </TopicBudgetButton>
        )}
      </div>
    </Section>
  );
}

export function TurnUsage({ turn: { state, usage } }: { turn: TurnSummary }): ReactNode {
  if (isUnknown(usage)) return state !== 'open' && <small className="turn-usage">Usage unknown</small>;
  return (
    <small className="turn-usage">
      {costWords(usage.costUsd)} · {usage.model ?? 'Model unknown'}
      <br />
      {tokenWords(usage)}
    </small>
  );
}
