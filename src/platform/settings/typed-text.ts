// Files that people type.

import { readFileSync } from 'node:fs';
import { messageOf } from '../failures.js';
import { OperatorError } from '../operator-error.js';

export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new OperatorError(`Cannot read the settings in ${path} as UTF-8 text. (${messageOf(error)})`);
  }
}

/** Finds what looks like a plain space, or like nothing, as text that was pasted from a page often has. */
export function findInvisible(text: string): { index: number; name: string } | undefined {
  // Joiners belong in emoji, and in the words of some scripts.
  const found = /(?![ \t\r\n]|(?<=\P{ASCII})\p{Join_Control}\P{ASCII})[\p{Z}\p{Cf}\p{Cc}]/u.exec(text);
  const code = found?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return found
    ? {
        index: found.index,
        name: `${/\p{Zs}/u.test(found[0]) ? 'a special space' : 'an invisible character'} (U+${code})`,
      }
    : undefined;
}
