import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Delivery, Moment } from '../../client/index.js';
import { api } from '../data/client.js';
import { Badge, type Look, Mark } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Section } from '../parts/section.js';
import { Ago, Clock, duration, msBetween } from '../parts/time.js';
import { Sentence } from '../text/sentence.js';
import { polled } from './tabs.js';
import { outcomeLooks, providerName, WorkActions } from './work.js';

const looks: Record<Moment['state'], Look> = {
  done: ['Done', 'good', CircleCheck],
  waiting: ['Waiting', 'warn', CircleDashed],
  failed: ['Failed', 'bad', CircleX],
};

export function DeliveryTimeline({ id }: { id: string }): ReactNode {
  const found = useQuery({ queryKey: ['operations', 'delivery', id], queryFn: () => api.getDelivery(id), ...polled });
  return <Loaded query={found}>{(delivery) => <Timeline {...delivery} />}</Loaded>;
}

function Timeline(delivery: Delivery): ReactNode {
  const { id, summary, outcome, cause, startedAt, timeline, topicIds } = delivery;
  const hint = (
    <>
      From {providerName(delivery)}, <Ago at={startedAt} />. Delivery ID: <code>{id}</code>
    </>
  );
  return (
    <Section title={summary} hint={hint} action={<WorkActions {...delivery} />}>
      <p className="line">
        <Badge look={outcomeLooks[outcome]} />
        {topicIds.map((topicId, index) => (
          <Link key={topicId} href={`/topics/${topicId}`}>
            {topicIds.length === 1 ? 'Open its topic' : `Topic ${index + 1}`}
          </Link>
        ))}
      </p>
      {cause && (
        <p className="cause">
          <Sentence text={cause} />
        </p>
      )}
      <ol className="timeline card" aria-label="Timeline">
        {timeline.map(({ at, state, what, detail }, index) => (
          <li key={index}>
            <Mark look={looks[state]} />
            <div className="row-body">
              {what}
              {detail && (
                <small>
                  <Sentence text={detail} />
                </small>
              )}
            </div>
            {at && (index === 0 ? <Clock at={at} /> : <time dateTime={at}>+{duration(msBetween(startedAt, at))}</time>)}
          </li>
        ))}
      </ol>
    </Section>
  );
}
