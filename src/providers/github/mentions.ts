import { fromMarkdown } from 'mdast-util-from-markdown';
import { SKIP, visit } from 'unist-util-visit';

/** What GitHub would not show as the author's own prose, although Markdown leaves it to HTML. */
const hiddenHtml = /<!--[^]*?(?:-->|$)|<(code|pre|blockquote|kbd|samp|tt)\b[^]*?(?:<\/\1>|$)/gi;

/** Whether the text addresses the App, outside quotes and code. Parsing can be slow, so it is for trusted authors. */
export function mentionsApp(text: string, slug: string): boolean {
  let prose = '';
  visit(fromMarkdown(text), (node) => {
    if (node.type === 'blockquote') return SKIP;
    if (node.type === 'text' || node.type === 'html') prose += `${node.value} `;
    return undefined;
  });
  const names = prose.replace(hiddenHtml, ' ').matchAll(/(?<![\p{L}\p{N}_@/.+-])@([\w-]+)(?![\p{L}\p{N}_/-])/gu);
  return Array.from(names, ([, name = '']) => name.toLowerCase()).includes(slug);
}
