import { useQuery } from '@tanstack/react-query';
import { Bot, Coffee } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../data/client.js';
import { channelsQuery, recentTopicsQuery, topicPath } from '../data/queries.js';
import { useList } from '../data/use-list.js';
import { useWarnings, Warnings } from '../needs/warnings.js';
import { ActionButton } from '../parts/action-button.js';
import { Avatar } from '../parts/avatar.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Rows, Section } from '../parts/section.js';
import { ShowMore } from '../parts/show-more.js';
import { Ago } from '../parts/time.js';
import { topicName } from '../parts/topic-name.js';
import { useMe } from '../shell/me.js';
import { Page } from '../shell/page.js';
import { AskCard } from '../topic/ask-card.js';
import { WaitRows } from '../waits/wait-rows.js';
import { Parked } from './parked.js';
import { ReadyToMerge } from './ready-to-merge.js';
import { TopicRows } from './topic-rows.js';

/** Up to `limit` of each kind. */
async function readNeeds(limit: number) {
  const pages = await Promise.all([
    api.list('/asks', { limit }),
    api.list('/parked', { limit }),
    api.list('/topics', { held: 'cap', limit }),
    api.list('/pull-requests', { state: 'ready', limit }),
    api.list('/waits', { kind: 'budget', limit }),
    api.list('/waits', { kind: 'turn_limit', limit }),
  ]);
  const [asks, parked, capped, ready, ...waits] = pages;
  return {
    asks: asks.items,
    parked: parked.items,
    capped: capped.items,
    ready: ready.items,
    limited: waits.flatMap(({ items }) => items),
    count: pages.reduce((sum, { items }) => sum + items.length, 0),
    nextPage: pages.find(({ nextPage }) => nextPage)?.nextPage ?? null,
  };
}

export function NeedsYouPage(): ReactNode {
  const { query, showMore } = useList(['lists', 'needs'], 200, readNeeds);
  const recent = useQuery(recentTopicsQuery).data ?? [];
  const warnings = useWarnings();
  return (
    <Page title="Needs you">
      <Loaded query={query}>
        {({ asks, parked, capped, limited, ready, count }) => (
          <>
            {count + warnings.length === 0 && <Nothing />}
            {asks.length > 0 && (
              <Section title="Questions" hint="An agent is waiting on each of these.">
                {asks.map((ask) => (
                  <div key={ask.id} className="open-ask">
                    <p className="line">
                      <Avatar name={ask.agent} isAgent small />
                      <span className="grow">
                        <strong>{ask.agent}</strong> in{' '}
                        <Link href={`/topics/${ask.topicId}`}>
                          {topicName(ask.topic)} {recent.find(({ id }) => id === ask.topicId)?.title}
                        </Link>
                      </span>
                      <Ago at={ask.createdAt} />
                    </p>
                    <AskCard ask={ask} />
                  </div>
                ))}
              </Section>
            )}
            {ready.length > 0 && <ReadyToMerge pulls={ready} />}
            {parked.length > 0 && <Parked items={parked} />}
            {limited.length > 0 && (
              <Section
                title="At a limit"
                hint="A budget is spent, or a topic has had too many turns in an hour. Its work waits."
              >
                <WaitRows waits={limited} />
              </Section>
            )}
            {capped.length > 0 && (
              <Section
                title="Held at their cap"
                hint="Agents and bots caused too many turns in a row. A word from a person resumes each."
              >
                <Rows of={capped}>
                  {(topic) => (
                    <>
                      <div className="row-body">
                        <Link href={topicPath(topic)} className="row-title">
                          {topicName(topic.name)} <span className="subtitle">{topic.title}</span>
                        </Link>
                        <small>
                          @{topic.agent} · {topic.inbox.pending > 0 && `${topic.inbox.pending} waiting · `}{' '}
                          <Ago at={topic.updatedAt} />
                        </small>
                      </div>
                      <ActionButton
                        act={() =>
                          api.postMessage(topic.id, 'Carry on.', `carry-on:${topic.id}:${topic.lastPosition}`, {
                            keepAsk: true,
                          })
                        }
                        done="Told the agent to carry on."
                      >
                        Say “Carry on”
                      </ActionButton>
                    </>
                  )}
                </Rows>
              </Section>
            )}
            <ShowMore of="that needs you" showMore={showMore} />
            {warnings.length > 0 && <Warnings needs={warnings} />}
            {recent.length > 0 && (
              <Section title="Recent topics">
                <TopicRows topics={recent.slice(0, 8)} showsChannel />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Nothing(): ReactNode {
  const { admin } = useMe();
  if (useQuery(channelsQuery).data?.length !== 0) {
    return (
      <Empty icon={Coffee} title="Nothing needs you">
        Questions, pull requests to merge, parked work, spent budgets and held topics show here. To give an agent work,
        delegate an issue in Linear, or start a topic.
      </Empty>
    );
  }
  const add = (
    <Link href="/operations/agents" className="button primary">
      Add an agent
    </Link>
  );
  return (
    <Empty icon={Bot} title="There is no agent yet" action={admin && add}>
      {admin
        ? 'The first is the supervisor. It gets every issue that no other agent owns.'
        : 'Ask an admin to add one.'}
    </Empty>
  );
}
