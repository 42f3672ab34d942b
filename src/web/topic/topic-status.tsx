import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { TopicSummary } from '../../client/index.js';
import { useHomeChannels } from '../data/queries.js';
import { counted, Mark } from '../parts/badge.js';
import { topicState } from '../parts/topic-state.js';
import { takesMessagesNow } from './queued-mark.js';

/** One line on what the topic is waiting for, and what a message would do about it. */
export function TopicStatus({ topic }: { topic: TopicSummary }): ReactNode {
  // With nothing queued, the topic's own agent is the one that a message would wait for.
  const awaited = topic.awaitedAgents.length > 0 ? topic.awaitedAgents : [topic.agent];
  const offline = useHomeChannels()
    .filter(({ agent }) => agent.status === 'offline' && awaited.includes(agent.handle))
    .map(({ agent }) => agent.handle);
  // The wait has a card of its own, just above.
  const state = topicState({ ...topic, waiting: null });
  return (
    <p className="topic-status" role="status">
      {state && <Mark look={state} />}
      <span>{describe(topic, offline)}</span>
    </p>
  );
}

const named = (handles: string[]): string => new Intl.ListFormat('en').format(handles.map((handle) => `@${handle}`));
const subject = (handles: string[]): string => `${named(handles)} ${handles.length === 1 ? 'is' : 'are'}`;

function describeWork(topic: TopicSummary): string {
  const { agent, workingAgents, awaitedAgents } = topic;
  const idle = awaitedAgents.filter((handle) => !workingAgents.includes(handle));
  if (idle.length > 0) return `${subject(workingAgents)} working. Waiting for ${named(idle)} to take this up.`;
  if (workingAgents.some((handle) => handle !== agent)) return `${subject(workingAgents)} working.`;
  if (topic.waiting) return 'Working. This turn finishes, and then the work waits.';
  const isSteered = takesMessagesNow(topic);
  const queued = topic.inbox.pending - (isSteered ? topic.queuedMessageIds.length : 0);
  if (queued > 0) return `Working, with ${counted(queued, 'item')} queued for the next turn.`;
  return `Working. What you write now ${isSteered ? 'joins this turn' : 'goes to the next turn'}.`;
}

function describe(topic: TopicSummary, offline: string[]): ReactNode {
  const { asking, working, held, inbox, waiting, awaitedAgents } = topic;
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
  if (waiting?.kind === 'blocked') return 'A message from you starts it anyway.';
  if (waiting)
    return `Messages are kept until the wait is over.${offline.length > 0 ? ` ${subject(offline)} also offline.` : ''}`;
  if (offline.length > 0)
    return `${subject(offline)} offline. Messages are kept until ${offline.length === 1 ? 'it is' : 'they are'} back.`;
  return awaitedAgents.length > 0 && `Waiting for ${named(awaitedAgents)} to take this up.`;
}
