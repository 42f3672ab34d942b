import { MessagesSquare } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import type { Messages, Stretch } from '../data/messages.js';
import { useList } from '../data/use-list.js';
import { ActionButton } from '../parts/action-button.js';
import { Empty } from '../parts/empty.js';
import { dayOf } from '../parts/time.js';
import { asCards } from './cards.js';
import { DroppedMark } from './dropped-mark.js';
import { continues, type Entry, interleave } from './entries.js';
import { Message } from './message.js';
import { NotificationCard } from './notification-card.js';
import { QueuedMark } from './queued-mark.js';
import { ReadMark } from './read-mark.js';

interface Props {
  topic: TopicSummary;
  stretch: Stretch;
  extend: Messages['extend'];
  /** The position of a message that a search found. */
  around: number | undefined;
  showLatest: () => void;
}

export function Thread({ topic, stretch, extend, around, showLatest }: Props): ReactNode {
  const { messages, hasEarlier, hasLater } = stretch;
  const [firstUnread] = useState(topic.unread.from);
  const span = {
    since: hasEarlier ? messages[0]?.createdAt : undefined,
    until: hasLater ? messages.at(-1)?.createdAt : undefined,
  };
  const { query, showMore } = useList(['topic', topic.id, 'notifications', span], 100, (limit) =>
    api.list('/topics/:id/notifications', { id: topic.id, ...span, limit }),
  );
  const notifications = query.data?.items;
  const entries = interleave(messages, asCards(notifications ?? []));

  function render(entry: Entry, index: number): ReactNode {
    const previous = entries[index - 1];
    const day = dayOf(entry.createdAt);
    const isNewDay = !previous || dayOf(previous.createdAt) !== day;
    const isFirstUnread = 'position' in entry && entry.position === firstUnread;
    return (
      <Fragment key={entry.id}>
        {isNewDay && <p className="divider">{day}</p>}
        {isFirstUnread && !isNewDay && <p className="divider busy">New</p>}
        {'position' in entry ? (
          <Message
            message={entry}
            isSought={entry.position === around}
            continues={!isNewDay && !isFirstUnread && continues(previous, entry)}
          />
        ) : (
          <NotificationCard {...entry} />
        )}
        {topic.queuedMessageIds.includes(entry.id) && <QueuedMark topic={topic} />}
        {topic.droppedMessageIds.includes(entry.id) && <DroppedMark topic={topic} messageId={entry.id} />}
      </Fragment>
    );
  }

  return (
    <div className="entries">
      <div className="more">
        {hasEarlier && <ActionButton act={() => extend('earlier')}>Show earlier messages</ActionButton>}
        {showMore && (
          <button className="button" onClick={showMore}>
            Show earlier notifications
          </button>
        )}
      </div>
      {notifications && entries.length === 0 && (
        <Empty icon={MessagesSquare} title="Nothing has been said here yet">
          Write to @{topic.agent} below. News of what it watches will show here too.
        </Empty>
      )}
      <div role="log" aria-label="Messages">
        {entries.map(render)}
      </div>
      {hasLater ? (
        <div className="more">
          <ActionButton act={() => extend('later')}>Show later messages</ActionButton>
          <button className="button" onClick={showLatest}>
            Go to the latest
          </button>
        </div>
      ) : (
        <ReadMark topic={topic} position={messages.at(-1)?.position ?? 0} />
      )}
    </div>
  );
}
