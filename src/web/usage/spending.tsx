import './usage.css';
import type { ReactNode } from 'react';
import { costWords, dollars } from './amounts.js';

interface Props {
  costUsd: number | null;
  isLowerBound: boolean;
  /** There has been no turn, so there is no cost to know. */
  isUnused: boolean;
  budgetUsd: number | null;
  period?: string;
}

/** A cost against its budget. The bar changes colour at 80%, where the server warns. */
export function Spending({ costUsd, isLowerBound, isUnused, budgetUsd, period }: Props): ReactNode {
  const share = costUsd === null || budgetUsd === null ? undefined : costUsd / budgetUsd;
  const budget = budgetUsd !== null && `${costUsd === null ? '· budget' : 'of'} ${dollars(budgetUsd)}`;
  return (
    <p className="spending">
      <span>
        {costUsd === null && isUnused ? 'No usage' : costWords(costUsd, isLowerBound)}{' '}
        <span className="muted">
          {(costUsd === null ? [period, budget] : [budget, period]).filter(Boolean).join(' ')}
        </span>
      </span>
      {share !== undefined && (
        <span className={`meter ${share >= 1 ? 'bad' : share >= 0.8 ? 'warn' : 'busy'}`} aria-hidden>
          <i style={{ width: `${Math.min(share, 1) * 100}%` }} />
        </span>
      )}
    </p>
  );
}
