import { CirclePause, CircleStop, Clock3, LoaderCircle, MessageCircleQuestion, TriangleAlert } from 'lucide-react';
import type { TopicSummary, Waiting } from '../../client/index.js';
import { waitLook } from '../waits/wait-looks.js';
import type { Look } from './badge.js';

/** The wait that is a topic's state. One of its whole agent counts only where it holds work back. */
export function topicWait({ waiting, asking, working, held, inbox }: TopicSummary): Waiting | undefined {
  if (!waiting || asking || working || held) return undefined;
  return waiting.scope === 'topic' || inbox.pending > 0 ? waiting : undefined;
}

/** The one thing most worth knowing about a topic, unless it is at rest. */
export function topicState(topic: TopicSummary): Look | undefined {
  const { asking, inbox, held, working } = topic;
  const wait = topicWait(topic);
  if (wait) return waitLook(wait);
  if (asking) return ['Needs an answer', 'warn', MessageCircleQuestion];
  if (working) return ['Working', 'busy', LoaderCircle];
  if (inbox.parked > 0) return ['Parked', 'bad', TriangleAlert];
  if (held === 'cap') return ['Held', 'warn', CirclePause];
  if (held === 'stopped') return ['Stopped', 'muted', CircleStop];
  return inbox.pending > 0 ? ['Queued', 'muted', Clock3] : undefined;
}
