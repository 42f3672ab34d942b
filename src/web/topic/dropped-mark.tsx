import { CircleSlash } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { api } from '../data/client.js';
import { ActionButton } from '../parts/action-button.js';
import { Badge } from '../parts/badge.js';

/** Goes under a person's message that no agent will take up. */
export function DroppedMark({ topic, messageId }: { topic: TopicSummary; messageId: string }): ReactNode {
  return (
    <div className="queued">
      <Badge look={['Dropped, and will not be answered', 'warn', CircleSlash]} />
      <ActionButton act={() => api.resendMessage(topic.id, messageId)}>
        {topic.held ? 'Send again and resume' : 'Send again'}
      </ActionButton>
    </div>
  );
}
