import type { Message } from './conversation.js';
import { quoteMessage } from './quote.js';

export interface History {
  messages: Message[];
  omitted: number;
}

export function renderHistory({ messages, omitted }: History): string {
  const gap = omitted === 0 ? '' : ` (${omitted} older messages are left out)`;
  return [`The conversation so far${gap}:`, ...messages.map(quoteMessage)].join('\n\n');
}

export interface HandOffContext {
  from: string;
  /** The agent that was named, which may be a peer of the Manager who reads this. */
  to: string;
  manager: string;
}

/** What a Manager reads first when a topic is handed to it. */
export function handOffNote({ from, to, manager }: HandOffContext, history: History): string {
  const meantFor = to === manager ? '' : `, for your peer @${to}`;
  return `${from} handed this topic to you${meantFor}. ${renderHistory(history)}`;
}
