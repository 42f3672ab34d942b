import { AlarmClock, CalendarClock, Forward, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PostedMessage } from '../../client/index.js';
import { handOffSummary, withoutFences } from '../../platform/shared/readable.js';
import { Fold } from '../parts/fold.js';
import { Clock } from '../parts/time.js';
import { Code } from '../text/code.js';
import { Markdown } from '../text/markdown.js';
import { Sentence } from '../text/sentence.js';

/** A line of Doorsill's, and then one quote. The quote's tag is a hash of its text, so the text cannot close it. */
const quoting = /^(.+):\n<(quote-[0-9a-f]+)[^>]*>\n([^]*)\n<\/\2>$/;

/** A line of Doorsill's, and then more paragraphs, as in an epic's summary or a sub-issue's brief. */
const continuing = /^(.+)\n\n([^]+)$/;

/** A link to a file is for the agent. People have the file in the side panel. */
const leadingLink = /^\[(.+?)\]\(\S+\)/;

/** Doorsill's own words. A hand-off's note goes on to repeat the conversation, which people already have above. */
export function Notice({ text, createdAt }: PostedMessage): ReactNode {
  const handOff = handOffSummary(text);
  if (handOff) {
    const summary = (
      <span>
        {handOff} <Clock at={createdAt} />
      </span>
    );
    return (
      <article className="notice">
        <Forward />
        <Fold className="aside" summary={summary}>
          <Code text={withoutFences(text)} />
        </Fold>
      </article>
    );
  }
  const [, lead, , quoted] = quoting.exec(text) ?? [];
  const [, first = text, rest] = continuing.exec(text) ?? [];
  const Icon = text.startsWith('A reminder') ? AlarmClock : text.startsWith('The scheduled job') ? CalendarClock : Info;
  return (
    <article className="notice">
      <Icon />
      <div>
        <p>
          <Sentence text={lead ? `${lead}.` : first.replace(leadingLink, '$1')} /> <Clock at={createdAt} />
        </p>
        {quoted && (
          <blockquote className="prompt-comment">
            <Markdown text={quoted} />
          </blockquote>
        )}
        {rest && <Rest text={rest} />}
      </div>
    </article>
  );
}

/** What quotes others is context for the agent, which people have elsewhere. */
function Rest({ text }: { text: string }): ReactNode {
  const plain = withoutFences(text);
  if (plain === text) return <Markdown text={text} />;
  return (
    <Fold className="aside" summary="What the agent was given with it">
      <Code text={plain} />
    </Fold>
  );
}
