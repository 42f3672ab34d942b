import { AlarmClock, CalendarClock, Forward, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PostedMessage } from '../../client/index.js';
import { Fold } from '../parts/fold.js';
import { Clock } from '../parts/time.js';
import { Code } from '../text/code.js';
import { Markdown } from '../text/markdown.js';

/** A line of Doorsill's, and then one quote. The quote's tag is a hash of its text, so the text cannot close it. */
const quoting = /^(.+):\n<(quote-[0-9a-f]+)[^>]*>\n([^]*)\n<\/\2>$/;

/** Doorsill's own words. A hand-off's note goes on to repeat the conversation, which people already have above. */
export function Notice({ text, createdAt }: PostedMessage): ReactNode {
  const [, from, peer] = /^(.+?) handed this topic to you(, for your peer \S+)?\. /.exec(text) ?? [];
  if (from) {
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
  const [, lead, , quoted] = quoting.exec(text) ?? [];
  const Icon = text.startsWith('A reminder') ? AlarmClock : text.startsWith('The scheduled job') ? CalendarClock : Info;
  return (
    <article className="notice">
      <Icon />
      <div>
        <p>
          {lead ? `${lead}.` : text} <Clock at={createdAt} />
        </p>
        {quoted && (
          <blockquote className="prompt-comment">
            <Markdown text={quoted} />
          </blockquote>
        )}
      </div>
    </article>
  );
}
