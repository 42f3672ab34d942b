import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TopicSummary } from '../../client/index.js';
import { useHomeChannels } from '../data/queries.js';
import { counted, Mark } from '../parts/badge.js';
import { topicState } from '../parts/topic-state.js';
import { takesMessagesNow } from './queued-mark.js';

/** One line on what the topic is waiting for, and what a message would do about it. */
export function TopicStatus({ topic }: { topic: TopicSummary }): ReactNode {
  const isOffline = useHomeChannels().some(({ agent }) => agent.handle === topic.agent && agent.status === 'offline');
  // The wait has a card of its own, just above.
  const state = topicState({ ...topic, waiting: null });
  return (
    <p className="topic-status" role="status">
      {state && <Mark look={state} />}
      <span>{describe(topic, isOffline)}</span>
    </p>
  );
}

function describeWork(topic: TopicSummary): string {
  if (topic.waiting) return 'Working. This turn finishes, and then the work waits.';
  const isSteered = takesMessagesNow(topic);
  const queued = topic.inbox.pending - (isSteered ? topic.queuedMessageIds.length : 0);
  if (queued > 0) return `Working, with ${counted(queued, 'item')} queued for the next turn.`;
  return `Working. What you write now ${isSteered ? 'joins this turn' : 'goes to the next turn'}.`;
}

function describe(topic: TopicSummary, isOffline: boolean): ReactNode {
  const { agent, asking, working, held, inbox, waiting } = topic;
  if (asking) return 'A question above is waiting for an answer.';
  if (working) return describeWork(topic);
  if (inbox.parked > 0) {
    return (
      <>
        {counted(inbox.parked, 'item')} parked after failing. <Link href="/">See why, and retry</Link>
      </>
    );
  }
  if (held === 'cap') return 'Held after too many automatic turns. A message from you resumes it.';
  if (held === 'stopped') return 'Stopped. A message from you resumes it.';
  if (waiting) return `Messages are kept until the wait is over.${isOffline ? ` @${agent} is also offline.` : ''}`;
  if (isOffline) return `@${agent} is offline. Messages are kept until it is back.`;
  return inbox.pending > 0 && `Waiting for @${agent} to take this up.`;
}
