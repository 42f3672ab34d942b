import { useQuery } from '@tanstack/react-query';
import { Hash } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Channel, TopicSummary } from '../../client/index.js';
import { channelsQuery, recentTopicsQuery, topicPath } from '../data/queries.js';
import { Avatar } from '../parts/avatar.js';
import { Mark } from '../parts/badge.js';
import { topicState, topicWait } from '../parts/topic-state.js';
import { useAgentStatus } from '../waits/agent-status.js';
import { waitLook } from '../waits/wait-looks.js';
import { NavLink } from './nav-link.js';

const quietTopicsShown = 4;

/** Each agent is its home channel. Under it are its latest topics, and then all that reports to it. */
export function AgentTree(): ReactNode {
  const { data: channels } = useQuery(channelsQuery);
  const { data: topics = [] } = useQuery(recentTopicsQuery);

  function branch(parent: string | null): ReactNode[] | undefined {
    return channels
      ?.filter(({ kind, agent }) => (kind === 'routing' ? agent.handle : agent.parent) === parent)
      .map((channel) => (
        <li key={channel.id}>
          <ChannelLink channel={channel} />
          <ul>
            <TopicLinks topics={topics.filter(({ channelId }) => channelId === channel.id)} />
            {channel.kind === 'home' && branch(channel.agent.handle)}
          </ul>
        </li>
      ));
  }

  return (
    <div className="tree">
      <h2>Agents</h2>
      {channels?.length === 0 ? <p className="muted">None yet.</p> : <ul>{branch(null)}</ul>}
    </div>
  );
}

function ChannelLink({ channel: { id, name, kind, agent } }: { channel: Channel }): ReactNode {
  const { label, presence, waiting } = useAgentStatus()(agent);
  return (
    <NavLink href={`/channels/${id}`} className="channel-link">
      {kind === 'home' ? <Avatar name={name} isAgent small status={presence} /> : <Hash />}
      <span className="grow">{name}</span>
      {kind === 'home' && (
        <small className={waiting && 'warn'} title={waiting && `${waitLook(waiting)[0]}: ${waiting.reason}`}>
          {label}
        </small>
      )}
    </NavLink>
  );
}

function TopicLinks({ topics }: { topics: TopicSummary[] }): ReactNode {
  const [path] = useLocation();
  return topics.map((topic, index) => {
    const { id, name, title, unread, asking, working } = topic;
    const isCurrent = path.endsWith(id);
    const state = topicState(topic);
    const wait = topicWait(topic);
    // A whole agent's wait shows on the agent, and would otherwise list all its topics.
    const isActive = asking || working || wait?.scope === 'topic';
    if (index >= quietTopicsShown && !isCurrent && !isActive && unread.count === 0) return null;
    return (
      <li key={id}>
        <NavLink
          href={topicPath(topic)}
          isCurrent={isCurrent}
          className={`topic-link ${unread.count > 0 ? 'unread' : ''}`}
        >
          <span className="grow" title={wait ? `${title ?? name}\n${wait.reason}` : (title ?? name)}>
            {name} <span className="muted">{title}</span>
          </span>
          {state && <Mark look={state} />}
          <Unread count={unread.count} />
        </NavLink>
      </li>
    );
  });
}

export function Unread({ count }: { count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="count busy">
      {count > 99 ? '99+' : count}
      <span className="unseen"> unread</span>
    </span>
  );
}
