import { useQuery } from '@tanstack/react-query';
import { Hash, MessagesSquare, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { Channel } from '../../client/index.js';
import { api } from '../data/client.js';
import { agentsQuery, channelsQuery } from '../data/queries.js';
import { useList } from '../data/use-list.js';
import { agentPlace } from '../parts/agent-place.js';
import { Avatar } from '../parts/avatar.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { ShowMore } from '../parts/show-more.js';
import { useSettled } from '../parts/use-settled.js';
import { useOpenOverlay } from '../shell/overlays.js';
import { Page } from '../shell/page.js';
import { AgentSpending } from '../usage/agent-spending.js';
import { type AgentStatus, useAgentStatus } from '../waits/agent-status.js';
import { WaitCard } from '../waits/wait-card.js';
import { TopicRows } from './topic-rows.js';

export function ChannelPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useQuery(channelsQuery)}>
      {(channels) => {
        const channel = channels.find((one) => one.id === id);
        if (channel) return <Topics channel={channel} />;
        return (
          <Page title="Not found">
            <Empty icon={Hash} title="There is no such channel">
              If its agent was removed, its topics are now with that agent's parent.
            </Empty>
          </Page>
        );
      }}
    </Loaded>
  );
}

function describe({ kind, agent }: Channel, { label }: AgentStatus): string {
  if (kind === 'routing') return `Issues that nobody owns come here. @${agent.handle} does each, or hands it off.`;
  return `${agentPlace(agent)} · ${label === 'waiting' ? 'waiting for an answer' : label}`;
}

function Topics({ channel }: { channel: Channel }): ReactNode {
  const { id, name, kind, agent } = channel;
  const open = useOpenOverlay();
  const status = useAgentStatus()(agent);
  const entry = useQuery(agentsQuery).data?.find(({ handle }) => handle === agent.handle);
  // The address holds the filter, so that Back returns to it.
  const [address, setAddress] = useSearchParams();
  const typed = address.get('filter') ?? '';
  const setTyped = (filter: string): void => setAddress(filter ? { filter } : {}, { replace: true });
  const search = useSettled(typed.trim()) || undefined;
  const { query: topics, showMore } = useList(['lists', 'channel', id, search], 100, (limit) =>
    api.list('/topics', { channelId: id, search, limit }),
  );
  const start = kind === 'home' && (
    <button className="button" onClick={() => open('new-topic')}>
      <Plus /> New topic
    </button>
  );
  return (
    <Page title={`#${name}`} actions={start}>
      <div className="channel-head">
        {kind === 'home' && <Avatar name={name} isAgent status={status.presence} />}
        <div className="row-body">
          <p className="muted">{describe(channel, status)}</p>
          {kind === 'home' && entry && <AgentSpending agent={entry} />}
        </div>
        <input
          type="search"
          aria-label="Filter topics"
          placeholder="Filter topics"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {status.waiting && <WaitCard waiting={status.waiting} agent={agent.handle} />}
      </div>
      <Loaded query={topics}>
        {({ items: found }) =>
          found.length === 0 && !search && !topics.isPlaceholderData ? (
            <Empty icon={MessagesSquare} title="No topics here">
              {kind === 'home'
                ? `Start a topic to give @${agent.handle} work, or hand one off to it.`
                : 'Delegate an issue to the app in Linear.'}
            </Empty>
          ) : (
            <div>
              <TopicRows topics={found} />
              <ShowMore of="topics" showMore={showMore} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
