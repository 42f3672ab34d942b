import './composer.css';
import { ArrowUp } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { TopicSummary } from '../../client/index.js';
import { isForOthers } from '../../platform/shared/mentions.js';
import { api, describeError } from '../data/client.js';
import { useAction } from '../data/use-action.js';
import { useDraft } from '../data/use-draft.js';
import { useKey } from '../parts/use-key.js';
import { WaitCard } from '../waits/wait-card.js';
import { MessageField } from './message-field.js';
import { TopicStatus } from './topic-status.js';

export function Composer({ topic, onSent }: { topic: TopicSummary; onSent: () => void }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [askChoice, setAskChoice] = useState<boolean>();
  const draft = useDraft(topic.id, () => {
    sending.reset();
    setAskChoice(undefined);
    onSent();
  });
  // A question that has yet to show here has had no warning, so it stays open.
  const keepAsk = !topic.hasClosableAsk || (askChoice ?? isForOthers(draft.text, topic.agent));
  const sending = useAction(
    () => draft.send((text, requestId) => api.postMessage(topic.id, text, requestId, { keepAsk })),
    { showsError: true },
  );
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
          if (isReady) sending.mutate();
        }}
      >
        {topic.hasClosableAsk && draft.text.trim() ? (
          <div className="topic-status">
            <span className={keepAsk ? 'grow' : 'grow warn'} role="status">
              {keepAsk
                ? `The question of @${topic.agent} stays open.`
                : `Sending this closes the question of @${topic.agent}, who reads it in place of an answer.`}
            </span>
            <label>
              <input type="checkbox" checked={keepAsk} onChange={({ target }) => setAskChoice(target.checked)} />
              Keep it open
            </label>
          </div>
        ) : (
          <TopicStatus topic={topic} />
        )}
        {sending.error && (
          <p className="topic-status bad" role="alert">
            {draft.isUnconfirmed ? 'Perhaps not sent.' : 'Not sent.'} {describeError(sending.error)}
            {draft.isUnconfirmed && ' It will not be posted twice.'}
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
