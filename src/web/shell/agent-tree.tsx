import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, Hash } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Channel } from '../../client/index.js';
import { channelsQuery } from '../data/queries.js';
import { readStored, store } from '../data/stored.js';
import { Avatar } from '../parts/avatar.js';
import { counted } from '../parts/badge.js';
import { useAgentStatus } from '../waits/agent-status.js';
import { waitLook } from '../waits/wait-looks.js';
import { NavLink } from './nav-link.js';
import { TopicLink } from './topic-link.js';
import { useListedTopics } from './use-listed-topics.js';

/** Each agent is its home channel. Under it are its topics, and then all that reports to it. */
export function AgentTree(): ReactNode {
  const { data: channels } = useQuery(channelsQuery);
  const { topics, openId, leftOut } = useListedTopics();
  const [folded, setFolded] = useState(() => readStored<string[]>('folded', []));

  const under = (parent: string | null): Channel[] =>
    channels?.filter(({ kind, agent }) => (kind === 'routing' ? agent.handle : agent.parent) === parent) ?? [];
  const childrenOf = ({ kind, agent }: Channel): Channel[] => (kind === 'home' ? under(agent.handle) : []);
  const idsWithin = (channel: Channel): string[] => [channel.id, ...childrenOf(channel).flatMap(idsWithin)];

  function fold(ids: string[]): void {
    setFolded(ids);
    store('folded', ids);
  }

  const openChannelId = channels && topics.find(({ id }) => id === openId)?.channelId;
  const unfoldTo = useEffectEvent((channelId: string) =>
    fold(folded.filter((id) => channels?.some((one) => one.id === id && !idsWithin(one).includes(channelId)))),
  );
  useEffect(() => (openChannelId ? unfoldTo(openChannelId) : undefined), [openChannelId, openId]);

  function branch(channel: Channel): ReactNode {
    const own = topics.filter(({ channelId }) => channelId === channel.id);
    const isFolded = folded.includes(channel.id);
    const hidden = isFolded ? idsWithin(channel) : [];
    const unread = topics.filter(({ channelId, count }) => count > 0 && hidden.includes(channelId)).length;
    return (
      <li key={channel.id}>
        <div className="channel-row">
          <ChannelLink channel={channel} unread={unread} />
          <button
            className="icon-button"
            aria-label={`Topics of ${channel.name}`}
            aria-expanded={!isFolded}
            disabled={own.length + childrenOf(channel).length === 0}
            onClick={() => fold(isFolded ? folded.filter((id) => id !== channel.id) : [...folded, channel.id])}
          >
            {isFolded ? <ChevronRight /> : <ChevronDown />}
          </button>
        </div>
        {!isFolded && (
          <ul>
            {own.map((topic) => (
              <TopicLink key={topic.id} topic={topic} isCurrent={topic.id === openId} />
            ))}
            {childrenOf(channel).map(branch)}
          </ul>
        )}
      </li>
    );
  }

  return (
    <div className="tree">
      <h2>Agents</h2>
      {channels?.length === 0 ? <p className="muted">None yet.</p> : <ul>{under(null).map(branch)}</ul>}
      {leftOut > 0 && <p className="muted">And {counted(leftOut, 'older unread topic')}.</p>}
    </div>
  );
}

/** `unread` is how many unread topics are folded away under it. */
function ChannelLink({ channel: { id, name, kind, agent }, unread }: { channel: Channel; unread: number }): ReactNode {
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
      {unread > 0 && (
        <span className="count busy" title={counted(unread, 'unread topic')}>
          {unread}
          <span className="unseen"> unread {unread === 1 ? 'topic' : 'topics'}</span>
        </span>
      )}
    </NavLink>
  );
}
