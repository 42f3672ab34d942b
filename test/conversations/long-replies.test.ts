import { expect, test } from 'vitest';
import { mentionedHandles } from '../../src/platform/shared/mentions.js';

// At this size, quadratic work would outlast the test.
test.each(['@', '@a', 'a-', '`', '`a', '``a`', '```\n', '~~~\n```\n', '>', '\n', ' ', '\n\tx', '- ', '](', '`\n'])(
  'a reply of 5 MiB of %j is read to its end',
  (unit) => {
    const filler = unit.repeat((5 * 1024 * 1024) / unit.length);
    expect(mentionedHandles(`@ada\n\n@x${filler}/`)).toContain('ada');
  },
);
