import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TopicSummary } from '../../client/index.js';
import { topicPath } from '../data/queries.js';
import { Badge } from '../parts/badge.js';
import { Rows } from '../parts/section.js';
import { Ago } from '../parts/time.js';
import { topicName } from '../parts/topic-name.js';
import { topicState, topicWait } from '../parts/topic-state.js';
import { Unread } from '../shell/topic-link.js';
import { Sentence } from '../text/sentence.js';

export function TopicRows({ topics, showsChannel }: { topics: TopicSummary[]; showsChannel?: boolean }): ReactNode {
  return (
    <Rows of={topics} none="No topic has that in its name or title.">
      {(topic) => {
        const state = topicState(topic);
        const wait = topicWait(topic);
        return (
          <Link href={topicPath(topic)} className="row-link">
            <span className="row-title grow">
              {topicName(topic.name)} <span className="subtitle">{topic.title}</span>
              {wait && (
                <small className="row-note">
                  <Sentence text={wait.reason} />
                </small>
              )}
            </span>
            <span className="row-facts">
              <Unread count={topic.unread.count} />
              {state && <Badge look={state} />}
              {showsChannel && <small>#{topic.channel}</small>}
              <Ago at={topic.updatedAt} />
            </span>
          </Link>
        );
      }}
    </Rows>
  );
}
