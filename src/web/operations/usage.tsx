import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import type { UsageQuery, UsageRow } from '../../client/index.js';
import { api } from '../data/client.js';
import { counted } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { topicName } from '../parts/topic-name.js';
import { costWords, tokenWords } from '../usage/amounts.js';
import { polled } from './tabs.js';

const groups = ['agent', 'topic', 'model', 'day'] as const;
const step = 200;

function monthStart(monthsBack: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthsBack)).toISOString();
}

const periods: Record<string, () => UsageQuery> = {
  'This month': () => ({}),
  'Last month': () => ({ since: monthStart(1), until: monthStart(0) }),
  'All time': () => ({ since: new Date(0).toISOString() }),
};

export function Usage(): ReactNode {
  // The address holds both, so that Back from a topic returns to them.
  const [address, setAddress] = useSearchParams();
  const by = groups.find((group) => group === address.get('by')) ?? 'agent';
  const period = Object.keys(periods).find((name) => name === address.get('period')) ?? 'This month';
  const choose = (choice: Record<string, string>): void => setAddress({ by, period, ...choice }, { replace: true });
  // The total needs every row, so all are read.
  const [rowsShown, setRowsShown] = useState(step);
  const usage = useQuery({
    queryKey: ['operations', 'usage', by, period],
    queryFn: () => api.readUsage({ by, ...periods[period]?.() }),
    ...polled,
  });
  return (
    <Section title="Usage" hint="What agents have reported. Days and months are those of UTC.">
      <div className="usage-filters">
        <div className="segments" role="group" aria-label="Group by">
          {groups.map((group) => (
            <button key={group} aria-pressed={group === by} onClick={() => choose({ by: group })}>
              {group}
            </button>
          ))}
        </div>
        <select aria-label="Period" value={period} onChange={({ target }) => choose({ period: target.value })}>
          {Object.keys(periods).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <Loaded query={usage}>
        {(rows) => (
          <>
            {rows.length > 0 && <Total rows={rows} />}
            <Rows
              of={(by === 'day' ? rows.toReversed() : rows).slice(0, rowsShown).map((row, id) => ({ ...row, id }))}
              none="No turn was recorded in this period."
            >
              {(row) => <Row {...row} />}
            </Rows>
            <ShowMore of="rows" showMore={rows.length > rowsShown ? () => setRowsShown(rowsShown + step) : undefined} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function turnWords({ turns, turnsWithoutCost }: Pick<UsageRow, 'turns' | 'turnsWithoutCost'>): string {
  return `${counted(turns, 'turn')}${turnsWithoutCost > 0 ? `, ${turnsWithoutCost} with no cost reported` : ''}`;
}

function Total({ rows }: { rows: UsageRow[] }): ReactNode {
  const sum = (key: 'turns' | 'turnsWithoutCost' | 'costUsd'): number =>
    rows.reduce((total, row) => total + (row[key] ?? 0), 0);
  const [turns, turnsWithoutCost] = [sum('turns'), sum('turnsWithoutCost')];
  return (
    <p className="usage-total">
      <strong>{costWords(turnsWithoutCost === turns ? null : sum('costUsd'), turnsWithoutCost > 0)}</strong>{' '}
      <span className="muted">for {turnWords({ turns, turnsWithoutCost })}</span>
    </p>
  );
}

function Row(row: UsageRow): ReactNode {
  const { name, topicId, costUsd, turnsWithoutCost } = row;
  return (
    <>
      <div className="row-body">
        <span className="row-title">
          {topicId && name ? <Link href={`/topics/${topicId}`}>{topicName(name)}</Link> : (name ?? 'Model unknown')}
        </span>
        <small>
          {turnWords(row)} · {tokenWords(row)}
        </small>
      </div>
      <span className={`cost ${costUsd === null ? 'muted' : ''}`}>{costWords(costUsd, turnsWithoutCost > 0)}</span>
    </>
  );
}
