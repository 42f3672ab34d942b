import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import type { Ask, PostedMessage } from '../../client/index.js';
import { readLinearPrompt } from '../../platform/shared/linear-prompt.js';
import { splitThreadPrompt } from '../../platform/shared/thread-prompt.js';
import { api } from '../data/client.js';
import { channelsQuery } from '../data/queries.js';
import { Avatar } from '../parts/avatar.js';
import { Fold } from '../parts/fold.js';
import { Clock } from '../parts/time.js';
import { Code } from '../text/code.js';
import { Markdown } from '../text/markdown.js';
import { AskCard } from './ask-card.js';
import { Notice } from './notice.js';

interface Props {
  message: PostedMessage;
  continues: boolean;
  isSought: boolean;
}

/** The accounts that carry what people write elsewhere. */
const bridges = new Map([
  ['linear', 'Linear'],
  ['github.app', 'GitHub'],
]);

const reveal = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'center' });
};

export const Message = memo(function Message({ message, continues, isSought }: Props): ReactNode {
  const { author, authorKind, onBehalfOf, createdAt, text, ask } = message;
  if (author === 'doorsill' && !ask) return <Notice {...message} />;
  const via = bridges.get(author);
  const name = onBehalfOf ?? via ?? author;
  return (
    <article className="message" data-continues={continues} data-sought={isSought} ref={isSought ? reveal : undefined}>
      {!continues && <Avatar name={name} isAgent={authorKind === 'agent'} />}
      <header className={continues ? 'unseen' : undefined}>
        <strong>{name}</strong>
        {via && <span className="tag">via {via}</span>}
        {authorKind === 'agent' && <span className="tag">agent</span>}
        <Clock at={createdAt} />
      </header>
      {ask ? (
        <LiveAsk ask={ask} />
      ) : via === 'GitHub' ? (
        <FromThread text={text} />
      ) : via ? (
        <Bridged text={text} />
      ) : (
        <OwnWords {...message} />
      )}
    </article>
  );
});

/** Only here can a mention call an agent. */
function OwnWords({ text, author, isAnswer }: PostedMessage): ReactNode {
  // A selection stays the same object while only statuses change, so the text is not parsed again.
  const { data: others } = useQuery({
    ...channelsQuery,
    refetchInterval: false,
    select: (channels) => channels.map(({ agent }) => agent.handle).filter((handle) => handle !== author),
  });
  return <Markdown text={text} callable={isAnswer ? undefined : others} />;
}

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

function FromThread({ text }: { text: string }): ReactNode {
  const { context, request } = splitThreadPrompt(text);
  return (
    <>
      <Markdown text={request} />
      {context && (
        <Fold className="aside" summary="What the agent was given with it">
          <Markdown text={context} />
        </Fold>
      )}
    </>
  );
}
