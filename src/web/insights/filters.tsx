import type { ReactNode } from 'react';
import { withoutRepo } from '../../platform/shared/insights.js';
import { useInsights } from './queries.js';
import { lastDays, monthDays, useView } from './view.js';

export const repoWords = (repo: string): string => (repo === withoutRepo ? 'No repository' : repo);

export function Filters(): ReactNode {
  const { filters, query, filter } = useView();
  const all = useInsights(query && { since: query.since, until: query.until }).data;
  const periods = Object.entries({
    'Last 7 days': lastDays(7),
    'Last 30 days': lastDays(30),
    'Last 90 days': lastDays(90),
    'Last 52 weeks': lastDays(364),
    'This month': monthDays(0),
    'Last month': monthDays(1),
  });
  const [period = ''] = periods.find(([, { from, to }]) => from === filters.from && to === filters.to) ?? [];

  const choice = (
    key: 'agent' | 'repo',
    label: string,
    words: (name: string) => string,
    names: string[] = [],
  ): ReactNode => (
    <label>
      {label}
      <select value={filters[key]} onChange={({ target }) => filter({ [key]: target.value })}>
        <option value="">All</option>
        {[...new Set([...names, filters[key]])]
          .filter(Boolean)
          .sort()
          .map((name) => (
            <option key={name} value={name}>
              {words(name)}
            </option>
          ))}
      </select>
    </label>
  );
  const day = (key: 'from' | 'to', label: string): ReactNode => (
    <label>
      {label}
      <input
        type="date"
        max="2998-12-31"
        value={filters[key]}
        onChange={({ target }) => filter({ [key]: target.value })}
      />
    </label>
  );

  return (
    <div className="insight-filters">
      <label>
        Period
        <select value={period} onChange={({ target }) => filter(Object.fromEntries(periods)[target.value] ?? {})}>
          {!period && <option value="">Custom</option>}
          {periods.map(([name]) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {day('from', 'First day (UTC)')}
      {day('to', 'Last day')}
      {choice(
        'agent',
        'Agent',
        (agent) => `@${agent}`,
        all?.byAgent.map(({ agent }) => agent),
      )}
      {choice(
        'repo',
        'Repository',
        repoWords,
        all?.byRepo.map(({ repo }) => repo ?? withoutRepo),
      )}
    </div>
  );
}
