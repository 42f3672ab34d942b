import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TopicSummary } from '../../client/index.js';
import { useHomeChannels } from '../data/queries.js';
import { counted, Mark } from '../parts/badge.js';
import { topicState } from '../parts/topic-state.js';

/** One line on what the topic is waiting for, and what a message would do about it. */
export function Standing({ topic }: { topic: TopicSummary }): ReactNode {
  const isOffline = useHomeChannels().some(({ agent }) => agent.handle === topic.agent && agent.status === 'offline');
  const state = topicState(topic);
  return (
    <p className="standing" role="status">
      {state && <Mark look={state} />}
      <span>{describe(topic, isOffline)}</span>
    </p>
  );
}

function describe({ agent, asking, working, held, inbox }: TopicSummary, isOffline: boolean): ReactNode {
  if (asking) return 'A question above is waiting for an answer.';
  if (working)
    return inbox.pending > 0
      ? `Working, with ${counted(inbox.pending, 'item')} queued for the next turn.`
      : 'Working. What you write now goes to the next turn.';
  if (inbox.parked > 0) {
    return (
      <>
        {counted(inbox.parked, 'item')} parked after failing. <Link href="/">See why, and retry</Link>
      </>
    );
  }
  if (held === 'cap') return 'Held after too many automatic turns. A message from you resumes it.';
  if (held === 'stopped') return 'Stopped. A message from you resumes it.';
  if (isOffline) return `@${agent} is offline. Messages are kept until it is back.`;
  return inbox.pending > 0 && `Waiting for @${agent} to take this up.`;
}
