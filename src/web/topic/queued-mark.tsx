import { Clock3 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { Badge } from '../parts/badge.js';
import { toast } from '../parts/toasts.js';

/** A message that has not joined a steerable turn by now is not about to. */
const joinsWithinMs = 5000;

/** Nothing joins a turn while the topic's work is to wait. */
export const takesMessagesNow = ({ steerable, waiting }: TopicSummary): boolean => steerable && !waiting;

/** Goes under a person's message that is queued behind a running turn. */
export function QueuedMark({ topic }: { topic: TopicSummary }): ReactNode {
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), joinsWithinMs);
    return () => clearTimeout(timer);
  }, []);
  if (takesMessagesNow(topic) && !isOverdue) return null;

  async function interrupt(): Promise<void> {
    const wasRunning = await api.interruptTopic(topic.id);
    toast(wasRunning ? 'Interrupted. The next turn has your message.' : 'There was nothing left to interrupt.');
  }

  return (
    <div className="queued">
      <Badge look={['Queued for the next turn', 'muted', Clock3]} />
      {/* During a wait, interrupting would end the turn and send nothing. */}
      {!topic.waiting && <ActionButton act={interrupt}>Interrupt and send</ActionButton>}
    </div>
  );
}
