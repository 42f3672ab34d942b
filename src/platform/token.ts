import { createHash, randomBytes } from 'node:crypto';

/** The prefix lets secret scanners recognise one. */
export function newToken(): string {
  return `doorsill_${randomBytes(32).toString('base64url')}`;
}

/** A token is 256 random bits, so a fast hash is enough. */
export function hashToken(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
