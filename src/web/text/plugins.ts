import type { Element, ElementContent, Root } from 'hast';
import type { Processor } from 'unified';

/** Turns off Markdown's HTML, so that `<b>` is three characters in a paragraph like any others. */
export function markupAsText(this: Processor): void {
  const data = this.data() as { micromarkExtensions?: object[] };
  (data.micromarkExtensions ??= []).push({ disable: { null: ['htmlFlow', 'htmlText'] } });
}

const mention = /(?<![\wÀ-ɏ@/.+-])(@[a-z0-9][\w-]*)(?![\wÀ-ɏ/-])/i;

/** As on the server, quotes and code address nobody. */
export function markMentions(): (tree: Root) => void {
  function mark(parent: Root | Element): void {
    parent.children = (parent.children as ElementContent[]).flatMap((child): ElementContent[] => {
      if (child.type === 'element' && !['a', 'code', 'blockquote'].includes(child.tagName)) mark(child);
      if (child.type !== 'text') return [child];
      return child.value.split(mention).map((value, index) => {
        const text = { type: 'text', value } as const;
        if (index % 2 === 0) return text;
        return { type: 'element', tagName: 'span', properties: { className: ['mention'] }, children: [text] };
      });
    });
  }
  return mark;
}
