import './panel.css';
import { CircleCheck, CircleStop, CircleX, LoaderCircle, TimerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TopicSummary, TurnSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import { useList } from '../data/use-list.js';
import { type Look, Mark } from '../parts/badge.js';
import { Fold } from '../parts/fold.js';
import { Loaded } from '../parts/loaded.js';
import { Section } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { Clock, duration, Elapsed, msBetween } from '../parts/time.js';
import { Sentence } from '../text/sentence.js';
import { dollars } from '../usage/amounts.js';
import { waitLooks } from '../waits/wait-looks.js';
import { Context } from './context.js';
import { Reminders } from './reminders.js';
import { TopicUsage, TurnUsage } from './topic-usage.js';
import { TurnLog } from './turn-log.js';
import { Files, Workplace } from './work.js';

const looks: Record<TurnSummary['state'], Look> = {
  open: ['Working', 'busy', LoaderCircle],
  completed: ['Completed', 'good', CircleCheck],
  failed: ['Failed', 'bad', CircleX],
  expired: ['Went silent', 'bad', TimerOff],
  cancelled: ['Cut short', 'muted', CircleStop],
};

export function Panel({ topic }: { topic: TopicSummary }): ReactNode {
  const { query: turns, showMore } = useList(['topic', topic.id, 'turns'], 50, (limit) =>
    api.list('/topics/:id/turns', { id: topic.id, limit }),
  );
  return (
    <aside className="panel" aria-label="Work and links" tabIndex={0}>
      <Context topicId={topic.id} />
      <Workplace topic={topic} />
      <Files />
      <Reminders topicId={topic.id} />
      {turns.data && <TopicUsage topic={topic} turns={turns.data.items} />}
      <Section title="Turns">
        <Loaded query={turns}>
          {({ items: all }) =>
            all.length === 0 ? (
              <p className="muted">
                When @{topic.agent} takes a turn, its plan, tool calls and diffs show here as it works.
              </p>
            ) : (
              all.map((turn, index) => <Turn key={turn.id} turn={turn} isLatest={index === 0} />)
            )
          }
        </Loaded>
        <ShowMore of="turns" showMore={showMore} />
      </Section>
    </aside>
  );
}

function Turn({ turn, isLatest }: { turn: TurnSummary; isLatest: boolean }): ReactNode {
  const { id, agent, state, about, error, deferral, usage, startedAt, endedAt } = turn;
  const summary = (
    <>
      <Mark look={deferral === null ? looks[state] : waitLooks.deferred} />
      <span className="grow">
        <strong>{agent}</strong> <span className="muted">{deferral === null ? about.join(', ') : 'deferred'}</span>
      </span>
      <small>
        {usage.costUsd !== null && `${dollars(usage.costUsd)} · `}
        {endedAt ? (
          <>
            <Clock at={startedAt} /> · {duration(msBetween(startedAt, endedAt))}
          </>
        ) : (
          <Elapsed since={startedAt} />
        )}
      </small>
    </>
  );
  return (
    <Fold className="turn" summary={summary} open={isLatest || state === 'open'}>
      <TurnLog turnId={id} isOpen={state === 'open'} />
      {error && (
        <p className="cause">
          <Sentence text={error} />
        </p>
      )}
      {deferral !== null && (
        <p className="cause warn">
          Deferred: <Sentence text={deferral} />
        </p>
      )}
      <TurnUsage turn={turn} />
    </Fold>
  );
}
