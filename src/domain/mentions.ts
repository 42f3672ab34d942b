const fencedCode = /^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(^[ \t]*\1|(?![^]))/gm;
const inlineCode = /(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g;
const quotedLine = /^ {0,3}>.*/gm;
const mention = /(?<![\wÀ-ɏ@/.+-])@([a-z0-9][\w-]*)(?![\wÀ-ɏ/-])/gi;

/** The handles that a message addresses. Quotes and code address nobody: they repeat someone else's words. */
export function mentionedHandles(text: string): string[] {
  const prose = text.replace(fencedCode, '').replace(inlineCode, ' ').replace(quotedLine, '');
  return [...new Set(Array.from(prose.matchAll(mention), ([match]) => match.slice(1).toLowerCase()))];
}
