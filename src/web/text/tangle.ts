import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';

const mostMarks = 2000;
const deepNesting = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){30}/m;
/** Without these, the parser finds a text's blocks in little time. */
const blocksOnly = {
  disable: { null: ['attention', 'labelStartImage', 'labelStartLink', 'labelEnd', 'htmlFlow', 'htmlText'] },
};

const marksIn = (text: string): number => text.match(/[*_~[\]]/g)?.length ?? 0;

/** The parser's time grows with the square of the marks, and its stack with their nesting. Marks in fenced code cost nothing. */
export function isTooTangled(text: string): boolean {
  if (deepNesting.test(text)) return true;
  let marks = marksIn(text);
  if (marks <= mostMarks) return false;
  visit(fromMarkdown(text, { extensions: [blocksOnly] }), 'code', ({ value, position }) => {
    // What looks like indented code can be the prose of a footnote.
    if (/[`~]/.test(text.charAt(position?.start.offset ?? -1))) marks -= marksIn(value);
  });
  return marks > mostMarks;
}
