import type { ReactNode } from 'react';
import { topicPath } from '../data/queries.js';
import { Mark } from '../parts/badge.js';
import { topicName } from '../parts/topic-name.js';
import { topicState, topicWait } from '../parts/topic-state.js';
import type { ListedTopic } from './listed-topics.js';
import { NavLink } from './nav-link.js';

const reveal = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'nearest' });
};

export function TopicLink({ topic, isCurrent }: { topic: ListedTopic; isCurrent: boolean }): ReactNode {
  const { name, title, count, summary } = topic;
  const state = summary && topicState(summary);
  const wait = summary && topicWait(summary);
  return (
    <li ref={isCurrent ? reveal : undefined}>
      <NavLink href={topicPath(topic)} isCurrent={isCurrent} className={`topic-link ${count > 0 ? 'unread' : ''}`}>
        <span className="grow" title={wait ? `${title ?? name}\n${wait.reason}` : (title ?? name)}>
          {topicName(name)} <span className="muted">{title}</span>
        </span>
        {state && <Mark look={state} />}
        <Unread count={count} />
      </NavLink>
    </li>
  );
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
