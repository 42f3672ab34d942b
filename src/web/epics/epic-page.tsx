import './epics.css';
import { ArrowUpRight, ChevronRight, MessagesSquare, Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Epic } from '../../client/index.js';
import { hasStatus } from '../data/client.js';
import { topicPath } from '../data/queries.js';
import { Badge } from '../parts/badge.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { OutsideLink } from '../parts/outside-link.js';
import { Ago } from '../parts/time.js';
import { useMe } from '../shell/me.js';
import { Page } from '../shell/page.js';
import { Sentence } from '../text/sentence.js';
import { TopicBudgetButton } from '../usage/budget-buttons.js';
import { Spending } from '../usage/spending.js';
import { Graph } from './graph.js';
import { epicLook } from './looks.js';
import { useEpic } from './queries.js';

export default function EpicPage({ issue }: { issue: string }): ReactNode {
  const query = useEpic(issue);
  if (hasStatus(query.error, 404) || hasStatus(query.error, 400)) {
    return (
      <Page title="Not found">
        <Empty icon={Network} title="There is no such epic" action={<Link href="/epics">See all epics</Link>} />
      </Page>
    );
  }
  const { identifier = issue, title = '' } = query.data ?? {};
  const heading = (
    <>
      <Link href="/epics" className="crumb wide-only">
        Epics <ChevronRight />
      </Link>
      <h1>
        {identifier} <span className="subtitle">{title}</span>
      </h1>
    </>
  );
  return (
    <Page title={`${identifier} ${title}`} heading={heading} actions={query.data && <Ways {...query.data} />}>
      <Loaded query={query}>
        {(epic) => (
          <>
            <Overview epic={epic} />
            {epic.issues.length > 0 && <Graph epic={epic} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Ways({ topic, url }: Epic): ReactNode {
  return (
    <>
      <Link href={topicPath(topic)} className="button quiet" aria-label="Topic">
        <MessagesSquare /> <span className="wide-only">Topic</span>
      </Link>
      {url && (
        <OutsideLink href={url} className="button quiet">
          Linear <ArrowUpRight />
        </OutsideLink>
      )}
    </>
  );
}

function Overview({ epic }: { epic: Epic }): ReactNode {
  const { state, headline, hold, trouble, topic, costUsd, budgetUsd, startedAt, endedAt } = epic;
  const { admin } = useMe();
  const isUnused = epic.issues.every((one) => one.isOutside || !one.topic);
  return (
    <section className="epic-overview" aria-label="Overview">
      <div role="status">
        <p className="epic-headline">
          <Badge look={epicLook(epic)} /> {headline ?? (!hold && 'Its sub-issues have yet to be read.')}
        </p>
        {hold && (
          <p className={`cause ${state === 'refused' ? '' : 'warn'}`}>
            Nothing new starts. <Sentence text={hold} />
          </p>
        )}
        {trouble && (
          <p className="cause warn">
            Doorsill keeps trying: <Sentence text={trouble} />
          </p>
        )}
        {state === 'stopped' && (
          <p className="muted">
            A message in <Link href={topicPath(topic)}>its topic</Link> resumes it.
          </p>
        )}
      </div>
      <div className="epic-facts">
        <Spending {...{ costUsd, budgetUsd, isUnused }} isLowerBound={epic.hasUnknownCost} />
        {admin && state !== 'ended' && (
          <TopicBudgetButton topicId={topic.id} className="button quiet">
            Budget
          </TopicBudgetButton>
        )}
        <small>
          {endedAt ? 'Ended' : state === 'proposed' ? 'Proposed' : 'Started'} <Ago at={endedAt ?? startedAt} />
        </small>
      </div>
    </section>
  );
}
