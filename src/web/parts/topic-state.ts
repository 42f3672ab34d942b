import { CirclePause, CircleStop, Clock3, LoaderCircle, MessageCircleQuestion, TriangleAlert } from 'lucide-react';
import type { TopicSummary } from '../../client/index.js';
import type { Look } from './badge.js';

/** The one thing most worth knowing about a topic, unless it is at rest. */
export function topicState({ asking, inbox, held, working }: TopicSummary): Look | undefined {
  if (asking) return ['Needs an answer', 'warn', MessageCircleQuestion];
  if (working) return ['Working', 'busy', LoaderCircle];
  if (inbox.parked > 0) return ['Parked', 'bad', TriangleAlert];
  if (held === 'cap') return ['Held', 'warn', CirclePause];
  if (held === 'stopped') return ['Stopped', 'muted', CircleStop];
  return inbox.pending > 0 ? ['Queued', 'muted', Clock3] : undefined;
}
