const fencedCode = /^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(^[ \t]*\1|(?![^]))/gm;
const inlineCode = /(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g;
const quotedLine = /^ {0,3}>.*/gm;
const mention = /(?<![\wÀ-ɏ@/.+-])@([a-z0-9][\w-]*)(?![\wÀ-ɏ/-])/gi;

/** Quotes and code address nobody: they repeat someone else's words. */
export function proseOf(text: string): string {
  return text.replace(fencedCode, '').replace(inlineCode, ' ').replace(quotedLine, '');
}

export function mentionedHandles(text: string): string[] {
  return [...new Set(Array.from(proseOf(text).matchAll(mention), ([match]) => match.slice(1).toLowerCase()))];
}
