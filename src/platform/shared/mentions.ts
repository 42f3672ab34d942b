// Finds mentions, both for the server that calls an agent and for the page that highlights it.
// These are patterns and not a Markdown parser, whose time on a message of megabytes has no fit bound.

const listMarker = String.raw`(?:[-*+]|\d{1,9}[.)])[ \t]+`;
const listItem = new RegExp(`^ {0,3}${listMarker}`);
const fencedCode = new RegExp(
  String.raw`^[ \t]*(?:${listMarker})?(\x60{3,}(?=[^\x60\n]*$)|~{3,})[^]*?(^[ \t]*\1|(?![^]))`,
  'gm',
);
const quotedLine = new RegExp(`^ {0,3}(?:${listMarker})?>.*`, 'gm');
const indented = /^(?: {4}|\t)/m;
const inlineCode = /(?<!`)(`{1,3})(?!`)(?:(?!\n[ \t\r]*\n)[^])*?(?<!`)\1(?!`)/g;
const address = /\]\([^\s()]*\)|\b(?:https?:\/\/|www\.)[!-~]+/g;
const mention = /(?<![\wÀ-ɏ@/\\.+-])@([a-z0-9][\w-]*)(?![\wÀ-ɏ/-])/gi;

export interface Mention {
  handle: string;
  /** Where its `@` is in the text. */
  offset: number;
}

const blank = (text: string): string => ' '.repeat(text.length);

/** The text with its quotes and code blanked out. They address nobody: they repeat someone else's words. */
export function proseOf(text: string): string {
  return blankIndentedCode(text.replace(fencedCode, blank).replace(quotedLine, blank)).replace(inlineCode, blank);
}

/** An indented line is code, unless it goes on with a paragraph or belongs to a list. */
function blankIndentedCode(text: string): string {
  if (!indented.test(text)) return text;
  let [isInParagraph, isInList] = [false, false];
  const lines = text.split('\n').map((line) => {
    const isBlank = line.trim() === '';
    if (!isInParagraph && !isInList && indented.test(line)) return blank(line);
    if (listItem.test(line)) isInList = true;
    else if (!isInParagraph && /^\S/.test(line)) isInList = false;
    isInParagraph = !isBlank;
    return line;
  });
  return lines.join('\n');
}

export function findMentions(text: string): Mention[] {
  return Array.from(proseOf(text).replace(address, blank).matchAll(mention), ({ 1: handle = '', index }) => ({
    handle: handle.toLowerCase(),
    offset: index,
  }));
}

export function mentionedHandles(text: string): string[] {
  return [...new Set(findMentions(text).map(({ handle }) => handle))];
}

/** Whether a message is for others than `handle`: it mentions somebody, and not them. */
export function isForOthers(text: string, handle: string): boolean {
  const named = mentionedHandles(text);
  return named.length > 0 && !named.includes(handle);
}

/** The handles that could finish the mention with which `text` ends, the closest first. */
export function completeMention(text: string, handles: string[]): string[] {
  const at = text.lastIndexOf('@');
  const begun = text.slice(at + 1).toLowerCase();
  // With a letter added, a lone `@` is a mention too.
  if (at < 0 || !/^[\w-]*$/.test(begun) || findMentions(`${text}x`).at(-1)?.offset !== at) return [];
  const distance = (handle: string): number => (handle === begun ? 0 : handle.startsWith(begun) ? 1 : 2);
  return handles.filter((handle) => handle.includes(begun)).sort((a, b) => distance(a) - distance(b));
}
