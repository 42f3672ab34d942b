// How a search reads words, for the server and the web app.

/** Lower case, with no accents. The SQL function `folded` does the same. */
export function folded(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[øłđ]/g, (letter) => 'old'.charAt('øłđ'.indexOf(letter)));
}

/** Whether each word of `sought` is part of `text`, in any order. */
export function hasWords(text: string, sought: string): boolean {
  return folded(sought)
    .split(/\s+/)
    .every((word) => folded(text).includes(word));
}

/** `text` in pieces, of which every second is a word. */
export const splitAtWords = (text: string): string[] => text.split(/([\p{L}\p{N}\p{M}]+)/u);

/** Returns a test of whether a word begins with one of those in `sought`. */
export function wordFinder(sought: string): (word: string) => boolean {
  const starts = splitAtWords(folded(sought)).filter((_piece, index) => index % 2 === 1);
  return (word) => starts.some((start) => folded(word).startsWith(start));
}

/** A line's worth of a message, from just before its first word that was sought. It has no tags, and no marks of code or bold. */
export function excerptOf(message: string, sought: string): string {
  const isSought = wordFinder(sought);
  const runs = message
    .replace(/<\/?[a-z][^<>]*>/gi, ' ')
    .replace(/^```\w*$|`+|\*\*/gm, '')
    .trim()
    .split(/\s+/);
  const from = Math.max(runs.findIndex((run) => splitAtWords(run).some(isSought)) - 4, 0);
  return runs.slice(from, from + 24).join(' ');
}
