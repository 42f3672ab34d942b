import { randomUUID } from 'node:crypto';

// Random, so that no text in a body can pass for it.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(\\d+)"`, 'g');

/** Writes a bigint as a bare number, as GitHub does. Node 20 has no `JSON.rawJSON`. */
export function toJson(value: unknown): string {
  const text = JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? `${MARK}${item}` : item));
  return text.replace(MARKED, '$1');
}
