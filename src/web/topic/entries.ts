import type { PostedMessage } from '../../client/index.js';
import { msBetween } from '../parts/time.js';
import type { Card } from './cards.js';

export type Entry = PostedMessage | Card;

/** By time, with each list keeping its own order. */
export function interleave(messages: PostedMessage[], notifications: Card[]): Entry[] {
  const waiting = [...notifications];
  const placed = messages.flatMap((message) => {
    const later = waiting.findIndex(({ createdAt }) => msBetween(message.createdAt, createdAt) > 0);
    return [...waiting.splice(0, later < 0 ? waiting.length : later), message];
  });
  return [...placed, ...waiting];
}

/** The same voice going on, which needs no name again. */
export function continues(previous: Entry | undefined, message: PostedMessage): boolean {
  if (!previous || !('author' in previous)) return false;
  const isSameVoice = previous.author === message.author && previous.onBehalfOf === message.onBehalfOf;
  return isSameVoice && msBetween(previous.createdAt, message.createdAt) < 5 * 60_000;
}
