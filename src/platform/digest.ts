import { createHash } from 'node:crypto';
import stringify from 'safe-stable-stringify';

/** SHA-256 of canonical JSON. */
export function digest(value: object): string {
  return createHash('sha256')
    .update(stringify(value) ?? '')
    .digest('hex');
}

/** The same ID for the same cause, dressed as a version 4 UUID, which some providers insist on. */
export function uuidOf(...cause: string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(cause)).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
