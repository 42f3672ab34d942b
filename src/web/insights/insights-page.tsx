// Only `app.tsx` imports this, and lazily, so no other page pays for the chart library.
import './insights.css';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { figuresLegend } from '../../platform/shared/insight-words.js';
import { type Insights, withoutRepo } from '../../platform/shared/insights.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Section } from '../parts/section.js';
import { Page } from '../shell/page.js';
import { Chart } from './chart.js';
import { Breakdown, Definitions, Tiles } from './figures.js';
import { Filters, repoWords } from './filters.js';
import { useInsights } from './queries.js';
import { TopicsDialog } from './topics-dialog.js';
import { useView } from './view.js';

export default function InsightsPage(): ReactNode {
  const { query, opened } = useView();
  const insights = useInsights(query);
  return (
    <Page title="Insights">
      <Filters />
      {query ? (
        <Loaded query={insights}>{(data) => <Report {...data} />}</Loaded>
      ) : (
        <Empty icon={ChartColumn} title="Choose a period">
          Give a first and a last day, in that order.
        </Empty>
      )}
      <Definitions />
      {query && opened && <TopicsDialog figure={opened.figure} query={{ ...query, ...opened.scope }} />}
    </Page>
  );
}

function Report({ total, byAgent, byRepo, series }: Insights): ReactNode {
  if (byAgent.length === 0) {
    return (
      <Empty icon={ChartColumn} title="No work in this period">
        Figures appear once an agent takes a turn. Try a longer period, or all agents and repositories.
      </Empty>
    );
  }
  const [step] = series;
  const stepDays = step ? Math.round((Date.parse(step.until) - Date.parse(step.since)) / 86_400_000) : 1;
  return (
    <>
      <Section title="In all" hint={`Each figure leads to its topics. ${figuresLegend}`}>
        <Tiles total={total} />
      </Section>
      <Section title="Over time" hint={`Each bar is ${stepDays === 1 ? 'a day' : `${stepDays} days`}.`}>
        <div className="insight-charts">
          <Chart
            title="Work and pull requests"
            series={series}
            bars={[
              ['workTaken', 'blue'],
              ['pullRequestsOpened', 'good'],
              ['pullRequestsMerged', 'merged'],
              ['pullRequestsClosed', 'bad'],
            ]}
          />
          <Chart
            title="Time to the first pull request and to the merge"
            series={series}
            bars={[
              ['secondsToFirstPullRequest', 'good'],
              ['secondsToMerge', 'merged'],
            ]}
          />
          <Chart title="Waiting for people" series={series} bars={[['secondsWaitingForPeople', 'warn']]} />
          <Chart title="Turns per merge" series={series} bars={[['turnsPerMerge', 'merged']]} />
          <Chart
            title="Cost"
            series={series}
            bars={[
              ['costPerMergeUsd', 'merged'],
              ['costUsd', 'accent'],
            ]}
          />
        </div>
      </Section>
      <Breakdown
        by="Agent"
        rows={byAgent.map((row) => ({ name: `@${row.agent}`, scope: { agent: row.agent }, row }))}
      />
      <Breakdown
        by="Repository"
        hint="A pull request counts under its own repository. The rest of a topic's work counts under each that it has."
        rows={byRepo.map((row) => {
          const repo = row.repo ?? withoutRepo;
          return { name: repoWords(repo), scope: { repo }, row };
        })}
      />
    </>
  );
}
