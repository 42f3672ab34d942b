// A damaged token would read as another page, or as a fault of Temporal's own. The checksum lets us name the cause.
import { crc32 } from 'node:zlib';
import { Refusal } from './failures.js';

export function asPage(token: Uint8Array): string {
  const text = Buffer.from(token).toString('base64url');
  return `${text}.${crc32(text)}`;
}

export function tokenOf(page: string): Buffer {
  const token = Buffer.from(page.split('.')[0] ?? '', 'base64url');
  if (asPage(token) !== page) throw noSuchPage();
  return token;
}

export function noSuchPage(): Refusal {
  return new Refusal('invalid', 'page: This is not a nextPage that Doorsill gave out.');
}
