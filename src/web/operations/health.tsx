import { useQuery } from '@tanstack/react-query';
import { Clock3, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Work } from '../../client/index.js';
import { api } from '../data/client.js';
import { topicPath } from '../data/queries.js';
import { useList } from '../data/use-list.js';
import { Parked } from '../pages/parked.js';
import { ActionButton } from '../parts/action-button.js';
import { counted, Mark } from '../parts/badge.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { Ago } from '../parts/time.js';
import { Sentence } from '../text/sentence.js';
import { WaitRows } from '../waits/wait-rows.js';
import { polled } from './tabs.js';
import { allRetried, deliveryPath, outcomeLooks, WorkActions } from './work.js';

const step = 200;

export function Health(): ReactNode {
  const trouble = useList(['operations', 'trouble'], 1, (pages) => api.findTrouble({ pages }), polled);
  const overdue = useList(['operations', 'overdue'], step, (limit) => api.list('/overdue', { limit }), polled);
  const parked = useList(['lists', 'parked'], step, (limit) => api.list('/parked', { limit }));
  const failures = trouble.query.data?.work.filter(({ outcome, retryable }) => outcome === 'failed' && retryable) ?? [];
  const retryAll = failures.length > 1 && (
    <ActionButton
      act={() => allRetried(api.retryFailed())}
      done="Each was tried again. Any that fails again comes back here."
    >
      Retry all failed
    </ActionButton>
  );
  return (
    <>
      <Alerts />
      <Section
        title="Failed and stuck"
        hint="Work that was given up or refused, or that keeps failing."
        action={retryAll}
      >
        <Loaded query={trouble.query}>
          {({ work }) => (
            <Rows of={work} none="Nothing has failed, and nothing is stuck.">
              {(one) => <Trouble {...one} />}
            </Rows>
          )}
        </Loaded>
        <ShowMore of="failed and stuck work" showMore={trouble.showMore} />
      </Section>
      <Loaded query={parked.query}>{({ items }) => <Parked items={items} />}</Loaded>
      <ShowMore of="parked work" showMore={parked.showMore} />
      <Waits />
      <Section title="Overdue subscriptions" hint="A notification has waited over 15 minutes for its agent.">
        <Loaded query={overdue.query}>
          {({ items: subscriptions }) => (
            <Rows of={subscriptions} none="None is overdue.">
              {({ name, agent, topic, waitingSince, unacknowledged, parked }) => (
                <>
                  <Mark look={['Overdue', 'warn', Clock3]} />
                  <div className="row-body">
                    <Link href={topicPath(topic)} className="row-title">
                      {name}
                    </Link>
                    <small>
                      @{agent} has {counted(unacknowledged, 'notification')} waiting
                      {parked > 0 && ` (${parked} parked)`}, the first from <Ago at={waitingSince} />
                    </small>
                  </div>
                </>
              )}
            </Rows>
          )}
        </Loaded>
        <ShowMore of="subscriptions" showMore={overdue.showMore} />
      </Section>
    </>
  );
}

function Trouble(work: Work): ReactNode {
  const { id, summary, outcome, cause, agent, startedAt } = work;
  // Every other workflow's ID begins with its kind.
  const isDelivery = !id.includes('/') && work.provider !== null;
  return (
    <>
      <Mark look={outcomeLooks[outcome]} />
      <div className="row-body">
        <span className="row-title">{isDelivery ? <Link href={deliveryPath(id)}>{summary}</Link> : summary}</span>
        <small>
          {outcomeLooks[outcome][0]} · {agent && `@${agent} · `}began <Ago at={startedAt} />
        </small>
      </div>
      <WorkActions {...work} />
      {cause && (
        <p className="cause">
          <Sentence text={cause} />
        </p>
      )}
    </>
  );
}

function Waits(): ReactNode {
  const { query, showMore } = useList(['lists', 'waits'], step, (limit) => api.list('/waits', { limit }));
  return (
    <Section title="Waits" hint="Work that is kept for later, and reminders that agents have set.">
      <Loaded query={query}>{({ items }) => <WaitRows waits={items} />}</Loaded>
      <ShowMore of="waits" showMore={showMore} />
    </Section>
  );
}

function Alerts(): ReactNode {
  const { data: alerts } = useQuery({ queryKey: ['operations', 'alerts'], queryFn: () => api.listAlerts(), ...polled });
  if (!alerts?.length) return null;
  return (
    <Section title="Alerts">
      <Rows of={alerts}>
        {({ id, message, remedy, raisedAt }) => (
          <>
            <Mark look={['Alert', 'warn', TriangleAlert]} />
            <div className="row-body">
              <p>
                <Sentence text={message} />
              </p>
              <small>
                <Sentence text={remedy} /> Raised <Ago at={raisedAt} />.
              </small>
            </div>
            <ActionButton act={() => api.dismissAlert(id)}>Dismiss</ActionButton>
          </>
        )}
      </Rows>
    </Section>
  );
}
