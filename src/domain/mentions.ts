const fencedCode = /^ {0,3}(```|~~~)[^]*?(^ {0,3}\1|(?![^]))/gm;
const inlineCode = /`[^`\n]*`/g;
const quotedLine = /^ {0,3}>.*/gm;
const mention = /(?<![\w@/.+-])@([a-z0-9][\w-]*)(?![\w/-])/gi;

/** The handles that a message addresses. Quotes and code address nobody: they repeat someone else's words. */
export function mentionedHandles(text: string): string[] {
  const prose = text.replace(fencedCode, '').replace(inlineCode, ' ').replace(quotedLine, '');
  return [...new Set(Array.from(prose.matchAll(mention), ([match]) => match.slice(1).toLowerCase()))];
}
