import { useQuery } from '@tanstack/react-query';
import { Forward, Info } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Ask, PostedMessage } from '../../client/index.js';
import { api } from '../data/client.js';
import { Avatar } from '../parts/avatar.js';
import { Fold } from '../parts/fold.js';
import { Clock } from '../parts/time.js';
import { Code } from '../text/code.js';
import { readLinearPrompt } from '../text/linear-prompt.js';
import { Markdown } from '../text/markdown.js';
import { AskCard } from './ask-card.js';

interface Props {
  message: PostedMessage;
  continues: boolean;
  isSought: boolean;
}

const reveal = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'center' });
};

export const Message = memo(function Message({ message, continues, isSought }: Props): ReactNode {
  const { author, authorKind, onBehalfOf, createdAt, text, ask } = message;
  if (author === 'doorsill') return <Notice {...message} />;
  const isBridged = author === 'linear';
  const name = onBehalfOf ?? (isBridged ? 'Linear' : author);
  return (
    <article className="message" data-continues={continues} data-sought={isSought} ref={isSought ? reveal : undefined}>
      {!continues && <Avatar name={name} isAgent={authorKind === 'agent'} />}
      <header className={continues ? 'unseen' : undefined}>
        <strong>{name}</strong>
        {isBridged && <span className="tag">via Linear</span>}
        {authorKind === 'agent' && <span className="tag">agent</span>}
        <Clock at={createdAt} />
      </header>
      {ask ? <LiveAsk ask={ask} /> : isBridged ? <Bridged text={text} /> : <Markdown text={text} />}
    </article>
  );
});

/** A message never changes, but its ask does, until it is settled. */
function LiveAsk({ ask }: { ask: Ask }): ReactNode {
  const { data } = useQuery({
    queryKey: ['topic', ask.topicId, 'ask', ask.id],
    queryFn: () => api.getAsk(ask.id),
    enabled: ({ state }) => (state.data ?? ask).state === 'open',
  });
  return <AskCard ask={data ?? ask} />;
}

function Bridged({ text }: { text: string }): ReactNode {
  const prompt = readLinearPrompt(text);
  if (!prompt) return <Markdown text={text} />;
  return (
    <div className="card prompt">
      {prompt.title && <strong>{prompt.title}</strong>}
      {prompt.description && <Markdown text={prompt.description} />}
      {prompt.comments.map((comment, index) => (
        <div key={index} className="prompt-comment">
          <Markdown text={comment} />
        </div>
      ))}
      <Fold className="aside" summary="All that the agent was given">
        <Code text={text} />
      </Fold>
    </div>
  );
}

/** Doorsill's own words. A hand-off's note goes on to repeat the conversation, which people already have above. */
function Notice({ text, createdAt }: PostedMessage): ReactNode {
  const [, from, peer] = /^(.+?) handed this topic to you(, for your peer \S+)?\. /.exec(text) ?? [];
  if (!from) {
    return (
      <article className="notice">
        <Info />
        <p>
          {text} <Clock at={createdAt} />
        </p>
      </article>
    );
  }
  const summary = (
    <span>
      {from} handed this topic off{peer?.replace('your peer ', '')}. <Clock at={createdAt} />
    </span>
  );
  return (
    <article className="notice">
      <Forward />
      <Fold className="aside" summary={summary}>
        <Code text={text} />
      </Fold>
    </article>
  );
}
