import { CircleCheck, HeartPulse, LoaderCircle, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Sweep } from '../../client/index.js';
import { failedLines, healedLines, isWhole, sweepHeadline, sweepSeries } from '../../platform/shared/sweep-words.js';
import { api } from '../data/client.js';
import { useList } from '../data/use-list.js';
import { ActionButton } from '../parts/action-button.js';
import { counted, type Look, Mark } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { Ago, duration, msBetween } from '../parts/time.js';
import { Sentence } from '../text/sentence.js';
import { polled } from './tabs.js';

const step = 50;
const sumOf = (sweep: Sweep): number => sweepSeries.reduce((sum, [key]) => sum + sweep[key], 0);

export function Sweeps(): ReactNode {
  const { query, showMore } = useList(
    ['operations', 'sweeps'],
    step,
    (limit) => api.list('/sweeps', { limit }),
    polled,
  );
  const sweepNow = (
    <ActionButton act={() => api.beginSweep()} done="A sweep has begun.">
      <RefreshCw /> Sweep now
    </ActionButton>
  );
  return (
    <Section
      title="Sweeps"
      hint="A sweep brings what a webhook never did. If many find something, check the webhooks."
      action={sweepNow}
    >
      <Loaded query={query}>
        {({ items: all }) => (
          <>
            {all.length > 0 && <Chart sweeps={all.slice(0, step)} />}
            <Rows of={all} none="No sweep has run yet. One runs when a worker starts.">
              {(sweep) => <SweepRow {...sweep} />}
            </Rows>
            <ShowMore of="sweeps" showMore={showMore} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

/** One bar a sweep, the newest on the right. The list below it has the same figures in words. */
function Chart({ sweeps }: { sweeps: Sweep[] }): ReactNode {
  const top = Math.max(4, Math.ceil(Math.max(...sweeps.map(sumOf)) / 2) * 2);
  return (
    <figure className="card chart">
      <figcaption>
        {sweepSeries.map(([key, noun]) => (
          <span key={key}>
            <i data-series={key} />{' '}
            {counted(
              sweeps.reduce((sum, sweep) => sum + sweep[key], 0),
              noun,
            )}
          </span>
        ))}
      </figcaption>
      <div className="plot" role="img" aria-label={`What each of the last ${counted(sweeps.length, 'sweep')} healed`}>
        <div className="axis">
          <small>{top}</small>
          <small>{top / 2}</small>
          <small>0</small>
        </div>
        <div className="bars">
          {sweeps.toReversed().map((sweep) => (
            <div key={sweep.id} title={`${new Date(sweep.startedAt).toLocaleString()}: ${sweepHeadline(sweep)}`}>
              {sweepSeries.map(([key]) => (
                <i key={key} data-series={key} style={{ height: `${(sweep[key] / top) * 100}%` }} />
              ))}
            </div>
          ))}
        </div>
      </div>
      <small>The last {counted(sweeps.length, 'sweep')}, oldest first</small>
    </figure>
  );
}

function lookOf(sweep: Sweep): Look {
  if (!sweep.endedAt) return ['Running', 'busy', LoaderCircle];
  if (!isWhole(sweep)) return ['Incomplete', 'warn', TriangleAlert];
  return sumOf(sweep) > 0 ? ['Healed something', 'busy', HeartPulse] : ['Clean', 'muted', CircleCheck];
}

function SweepRow(sweep: Sweep): ReactNode {
  const { startedAt, endedAt, targets, total, requests, notModified } = sweep;
  const [healed, failed] = [healedLines(sweep), failedLines(sweep)];
  return (
    <>
      <Mark look={lookOf(sweep)} />
      <div className="row-body">
        <span className="row-title">{endedAt ? sweepHeadline(sweep) : 'Sweeping'}</span>
        <small>
          {targets} of {total} checked · {counted(requests, 'request')}
          <span className="wide-only">, {notModified} unchanged</span>
          {endedAt && ` · ${duration(msBetween(startedAt, endedAt))}`}
        </small>
      </div>
      <Ago at={startedAt} />
      {healed.length > 0 && <p className="cause healed">{healed.join('\n')}</p>}
      {failed.length > 0 && (
        <p className="cause">
          <Sentence text={failed.join('\n')} />
        </p>
      )}
    </>
  );
}
