import { createHash } from 'node:crypto';
import type { Message } from './topic.js';

/**
 * Fences text that Doorsill did not write. The tag is a hash of what it encloses, so the text cannot hold
 * its own closing tag, and needs no escaping.
 */
export function quote(text: string, attribution: Record<string, string | undefined>): string {
  const attributes = Object.entries(attribution)
    .flatMap(([name, value]) => (value === undefined ? [] : ` ${name}=${attributeValue(value)}`))
    .join('');
  const tag = `quote-${createHash('sha256').update(attributes).update(text).digest('hex').slice(0, 20)}`;
  return `<${tag}${attributes}>\n${text}\n</${tag}>`;
}

export function quoteMessage({ author, onBehalfOf, text }: Message): string {
  return quote(text, { from: `@${author}`, author: onBehalfOf });
}

function attributeValue(value: string): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
}
