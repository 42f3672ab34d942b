import { createHash } from 'node:crypto';

/** The same ID for the same cause, dressed as the version 4 UUID that Linear insists on. */
export function writeId(...cause: string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(cause)).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
