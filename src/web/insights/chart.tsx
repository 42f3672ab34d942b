import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { useLocation } from 'wouter';
import { amountWords, figureWords } from '../../platform/shared/insight-words.js';
import { type FigureName, figures, type Insights } from '../../platform/shared/insights.js';
import { periodWords, useView } from './view.js';

type Step = Insights['series'][number];

interface Props {
  title: string;
  series: Step[];
  /** Figures of one unit, each with its tone. */
  bars: [[FigureName, string], ...[FigureName, string][]];
}

const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const axis = { tickLine: false, axisLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

/** A bar leads to its topics. The arrow keys move through the steps. */
export function Chart({ title, series, bars }: Props): ReactNode {
  const { linkTo } = useView();
  const [, navigate] = useLocation();
  const [[first]] = bars;
  const { unit } = figures[first];
  const most = Math.max(...series.flatMap((step) => bars.map(([name]) => step[name] ?? 0)));
  // Times are drawn in days, hours or minutes, so that the axis has round ones.
  const scale = (unit === 'seconds' && [86_400, 3600, 60].find((seconds) => most >= 2 * seconds)) || 1;
  const isUnknown = series.some((step) => bars.some(([name]) => figureWords(step, name) === 'unknown'));

  function open(name: FigureName, index: number): void {
    const step = series[index];
    if (step) navigate(linkTo(name, { since: step.since, until: step.until }));
  }

  return (
    <figure className="card insight-chart" aria-label={title}>
      <figcaption>
        {bars.map(([name, tone]) => (
          <span key={name}>
            <i className={tone} /> {figures[name].label}
          </span>
        ))}
      </figcaption>
      {most === 0 ? (
        <p className="no-rows">{isUnknown ? 'Unknown for this period.' : 'Nothing in this period.'}</p>
      ) : (
        <BarChart responsive data={series} aria-label={title} barGap={0} barCategoryGap="14%" maxBarSize={28}>
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            {...axis}
            dataKey="since"
            interval="equidistantPreserveStart"
            minTickGap={28}
            tickFormatter={(since: string) => day.format(new Date(since))}
          />
          <YAxis
            {...axis}
            width="auto"
            allowDecimals={unit === 'usd'}
            tickFormatter={(amount: number) => amountWords(first, amount * scale)}
          />
          <Tooltip
            cursor={{ fill: 'var(--chosen)' }}
            isAnimationActive={false}
            filterNull={false}
            content={({ label }) => <Reading step={series.find(({ since }) => since === label)} bars={bars} />}
          />
          {bars.map(([name, tone]) => (
            <Bar
              key={name}
              dataKey={(step: Step) => step[name] && step[name] / scale}
              fill={`var(--${tone})`}
              radius={[2, 2, 0, 0]}
              isAnimationActive={false}
              onClick={({ originalDataIndex }) => open(name, originalDataIndex)}
            />
          ))}
        </BarChart>
      )}
    </figure>
  );
}

function Reading({ step, bars }: { step: Step | undefined; bars: Props['bars'] }): ReactNode {
  return (
    step && (
      <div className="card reading" role="status">
        <strong>{periodWords(step)}</strong>
        {bars.map(([name, tone]) => (
          <p key={name}>
            <i className={tone} /> {figures[name].label}: {figureWords(step, name)}
          </p>
        ))}
      </div>
    )
  );
}
