import './composer.css';
import { ArrowUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { api, describeError } from '../data/client.js';
import { useAction } from '../data/use-action.js';
import { useDraft } from '../data/use-draft.js';
import { useKey } from '../parts/use-key.js';
import { WaitCard } from '../waits/wait-card.js';
import { MessageField } from './message-field.js';
import { TopicStatus } from './topic-status.js';

export function Composer({ topic, onSent }: { topic: TopicSummary; onSent: () => void }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const draft = useDraft(topic.id);
  const post = (text: string, requestId: string): Promise<unknown> => api.postMessage(topic.id, text, requestId);
  const sending = useAction(() => draft.send(post), { showsError: true });
  const isReady = draft.text.trim() !== '' && !sending.isPending;
  useKey('r', () => form.current?.querySelector('textarea')?.focus());

  return (
    <div className="composer">
      {/* Outside the form, since its action can open a form of its own. */}
      {topic.waiting && <WaitCard waiting={topic.waiting} agent={topic.agent} topicId={topic.id} />}
      <form
        ref={form}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) sending.mutate(undefined, { onSuccess: onSent });
        }}
      >
        <TopicStatus topic={topic} />
        {sending.error && (
          <p className="topic-status bad" role="alert">
            Not sent. {describeError(sending.error)}
          </p>
        )}
        <div className="composer-box">
          <MessageField draft={draft} label={`Message @${topic.agent}`} />
          <button className="button primary send" aria-label="Send" aria-disabled={!isReady}>
            <ArrowUp />
          </button>
        </div>
      </form>
    </div>
  );
}
