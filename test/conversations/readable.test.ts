import { expect, test } from 'vitest';
import { quote } from '../../src/conversations/quote.js';
import { readLinearPrompt } from '../../src/platform/shared/linear-prompt.js';
import { gistOf, withoutFences } from '../../src/platform/shared/readable.js';
import { handOffNote, inheritanceNote, renderHistory } from '../../src/turns/hand-off-note.js';
import { linearFixture } from '../support/linear-fixtures.js';

const issue = (title: string, description?: string, more = '') =>
  `<issue identifier="ENG-1">\n<title>${title}</title>\n${description ? `<description>${description}</description>\n` : ''}<team name="Engineering"/>\n${more}</issue>`;
const parent = `<parent-issue identifier="ENG-0">\n<title>Parent</title>\n<description>Not ours.</description>\n</parent-issue>\n`;
const thread = (...comments: string[]) =>
  `\n\n<primary-directive-thread comment-id="1">${comments.map((text) => `<comment author="Bea">${text}</comment>`).join('')}</primary-directive-thread>`;
const history = { messages: [{ author: 'bea', text: 'Why?' }], omitted: 0 };

test.each(['</title>', '</description>', '</issue>', '</comment>', '</primary-directive-thread>', issue('A', 'B')])(
  'a title, a description and a comment that hold %j are read whole',
  (tag) => {
    const title = `Before ${tag.split('\n')[0]} after`;
    const text = `Before ${tag} after`;
    expect(readLinearPrompt(issue(title, text, parent))).toEqual({ title, description: text, comments: [] });
    expect(readLinearPrompt(issue('T') + thread(text, 'Next.'))?.comments).toEqual([text, 'Next.']);
  },
);

test("an issue with no description is not given its parent's", () => {
  expect(readLinearPrompt(issue('T', undefined, parent))).toEqual({ title: 'T', comments: [] });
});

test('a mention is read from its own thread, and from no other', () => {
  expect(readLinearPrompt(linearFixture('session-created-mention').promptContext)).toMatchObject({
    title: 'Invoice export drops rows',
    comments: ['@acmebot which release introduced the 500 row limit?'],
  });
});

test.each([
  ['linear', issue('Export', 'It\n\ndies.'), 'Export: It dies.'],
  ['linear', issue('Export', 'It dies.') + thread('Why?'), 'Export: Why?'],
  ['github.app', 'This was asked on #1.\n> Old.\nThe request:\nFix it.', 'Fix it.'],
  [
    'doorsill',
    `A reminder is due:\n${quote('Look again.', { from: 'the reminder' })}`,
    'A reminder is due: Look again.',
  ],
  ['doorsill', handOffNote({ from: '@bea', to: 'a', manager: 'b' }, history), '@bea handed this topic off, for @a.'],
  ['doorsill', inheritanceNote('old', history), '@old was removed, and its work here passed to its parent.'],
  ['bea', '@bo handed this topic to you. Go.', '@bo handed this topic to you. Go.'],
])('the gist of what %s wrote as %j is %j', (author, text, gist) => {
  expect(gistOf({ author, text })).toBe(gist);
});

test('a conversation without its fences still says who wrote what', () => {
  expect(withoutFences(renderHistory(history))).toBe('The conversation so far:\n\n@bea: Why?\n');
});
