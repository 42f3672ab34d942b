import { quote, quoteMessage } from '../conversations/quote.js';
import type { Message } from '../conversations/topic.js';
import { trackerProvider } from '../providers/provider.js';

export interface History {
  messages: Message[];
  omitted: number;
  /** The tracker's guidance, which must outlast the message that brought it. */
  guidance?: string[];
}

export function renderHistory({ messages, omitted, guidance = [] }: History): string {
  const gap = omitted === 0 ? '' : ` (${omitted} older messages are left out)`;
  const lost = guidance.filter((rule) => !messages.some(({ text }) => text.includes(rule)));
  const rules = lost.map((rule) => `The team's guidance for agents:\n${quote(rule, { from: `@${trackerProvider}` })}`);
  return [`The conversation so far${gap}:`, ...messages.map(quoteMessage), ...rules].join('\n\n');
}

export interface HandOffContext {
  from: string;
  /** The agent that was named, which may be a peer of the Manager who reads this. */
  to: string;
  manager: string;
}

/** What a parent reads before the work that a removed agent left unfinished. */
export function inheritanceNote(removed: string, history: History): string {
  const note = `@${removed} was removed, so its work in this topic passes to you. Some may be done already.`;
  return history.messages.length === 0 ? note : `${note} ${renderHistory(history)}`;
}

/** What a Manager reads first when a topic is handed to it. */
export function handOffNote({ from, to, manager }: HandOffContext, history: History): string {
  const meantFor = to === manager ? '' : `, for your peer @${to}`;
  return `${from} handed this topic to you${meantFor}. ${renderHistory(history)}`;
}
