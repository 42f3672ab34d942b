// Messages are worded for agents. These give people the same words, without the tags that only a model needs.
import { readLinearPrompt } from './linear-prompt.js';
import { splitThreadPrompt } from './thread-prompt.js';

const fenceLine = /^<\/?quote-[0-9a-f]{20}(?: from="([^"\n]*)")?[^>\n]*>$\n?/gm;

/** Doorsill's own text with no fences around its quotes. One that is of an account's words begins with its handle. */
export function withoutFences(text: string): string {
  return text.replace(fenceLine, (_line, from?: string) => (from?.startsWith('@') ? `${from}: ` : ''));
}

/** What the note to a topic's new agent tells, which goes on to repeat the whole conversation. */
export function handOffSummary(text: string): string | undefined {
  const [, from, peer] = /^(.+?) handed this topic to you(?:, for your peer (\S+))?\. /.exec(text) ?? [];
  if (from) return `${from} handed this topic off${peer ? `, for ${peer}` : ''}.`;
  const [, removed] = /^(@\S+) was removed, so its work in this topic passes to you\./.exec(text) ?? [];
  return removed && `${removed} was removed, and its work here passed to its parent.`;
}

/** What a message says, on one line. */
export function gistOf({ author, text }: { author: string; text: string }): string {
  const prompt = readLinearPrompt(text);
  const said = prompt
    ? [prompt.title, prompt.comments.at(-1) ?? prompt.description].filter(Boolean).join(': ')
    : author === 'doorsill'
      ? (handOffSummary(text) ?? withoutFences(text))
      : splitThreadPrompt(text).request;
  return said.replace(/\s+/g, ' ').trim();
}
