import type { Extension as TreeExtension, Options, Token } from 'mdast-util-from-markdown';
import type { Processor } from 'unified';
import type { Mention } from '../../platform/shared/mentions.js';

type Extension = NonNullable<Options['extensions']>[number];

const mentionToken = 'mention' as Token['type'];

const extensionsOf = (processor: Processor) =>
  processor.data() as { micromarkExtensions?: Extension[]; fromMarkdownExtensions?: TreeExtension[] };

/** Turns off Markdown's HTML, so that `<b>` is three characters in a paragraph like any others. */
export function markupAsText(this: Processor): void {
  (extensionsOf(this).micromarkExtensions ??= []).push({ disable: { null: ['htmlFlow', 'htmlText'] } });
}

/** Marks the mentions that it is given, by their places in the source. It has no idea of its own of what one is. */
export function markMentions(this: Processor, mentions: Mention[]): void {
  const lengths = new Map(mentions.map(({ offset, handle }) => [offset, handle.length + 1]));
  const text: Extension['text'] = {
    ['@'.charCodeAt(0)]: {
      tokenize(effects, ok, nok) {
        let left = lengths.get(this.now().offset) ?? 0;
        const inside: typeof ok = (code) => {
          effects.consume(code);
          if (--left > 0) return inside;
          effects.exit(mentionToken);
          return ok;
        };
        return (code) => {
          if (left === 0) return nok(code);
          effects.enter(mentionToken);
          return inside(code);
        };
      },
    },
  };
  const extensions = extensionsOf(this);
  (extensions.micromarkExtensions ??= []).push({ text });
  (extensions.fromMarkdownExtensions ??= []).push({
    enter: {
      mention(token) {
        const data = { hName: 'span', hProperties: { className: ['mention'] } };
        this.enter({ type: 'strong', children: [{ type: 'text', value: this.sliceSerialize(token) }], data }, token);
        this.exit(token);
      },
    },
  });
}
