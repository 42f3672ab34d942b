import type { Message } from './conversation.js';
import { quoteMessage } from './quote.js';

export interface HandOffContext {
  from: string;
  /** The agent that was named, which may be a peer of the Manager who reads this. */
  to: string;
  manager: string;
  messages: Message[];
  omitted: number;
}

/** What a Manager reads first when a topic is handed to it. */
export function handOffNote({ from, to, manager, messages, omitted }: HandOffContext): string {
  const meantFor = to === manager ? '' : `, for your peer @${to}`;
  const gap = omitted === 0 ? '' : ` (${omitted} older messages are left out)`;
  return [
    `${from} handed this topic to you${meantFor}. The conversation so far${gap}:`,
    ...messages.map(quoteMessage),
  ].join('\n\n');
}
