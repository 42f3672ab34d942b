import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { ArtifactTarget } from '../../../src/providers/reader.js';
import type { ArtifactView } from '../../../src/stand-ins/github/stand-in.js';
import { readForAgent } from '../../../src/subscriptions/read-for-agent.js';
import { renderNotification } from '../../../src/subscriptions/render.js';
import { forgeLane } from '../../support/forge-lane.js';
import { inline } from '../../support/forge-subjects.js';

const { github, db, forges, newPull, watch, deliver, sweep } = await forgeLane();

async function readArtifact({ repo, number }: ArtifactView) {
  const target = await forges.readers.github!.locate({ provider: 'github', scope: 'artifact', repo, number });
  return readForAgent(db, forges, { id: '0', handle: 'reader' }, target as ArtifactTarget);
}

describe.each([
  ['a webhook', deliver],
  ['a sweep', sweep],
])('%s brings all that a reviewer points at', (_way, bring) => {
  async function told(act: (pull: ArtifactView) => Parameters<typeof deliver>) {
    const pull = newPull();
    const watcher = await watch(pull);
    await bring(...act(pull));
    const last = (await watcher.news()).findLast(({ comment }) => comment)!;
    return { pull, comment: last.comment, prompt: renderNotification(last) };
  }
  const place = (fields: object) => (pull: ArtifactView) =>
    github.review(pull, { comments: [{ path: 'src/a.ts', body: 'Why?', ...fields }] });

  test('a range of lines, with each of them in the diff', async () => {
    const lines = Array.from({ length: 60 }, (_, n) => `+line ${n + 1}`);
    const diffHunk = ['@@ -0,0 +1,60 @@', ...lines.slice(0, 50), '-gone', ...lines.slice(50)].join('\n');
    const { pull, comment, prompt } = await told(place({ startLine: 31, line: 60, diffHunk }));
    expect(comment).toMatchObject({ startLine: 31, line: 60, commit: pull.headSha });
    expect(comment?.diffHunk?.split('\n')).toEqual([...lines.slice(19, 50), '-gone', ...lines.slice(50)]);
    expect(prompt).toContain(`lines 31 to 60 of that file, as of commit ${pull.headSha}`);
  });

  test('a removed line, which is numbered as in the old file', async () => {
    const { comment, prompt } = await told(place({ line: 4, side: 'LEFT' }));
    expect([comment?.side, prompt]).toEqual([
      'old',
      expect.stringContaining('line 4 (before the change) of that file'),
    ]);
  });

  test('a range from a removed line to an added one', async () => {
    const { prompt } = await told(place({ startLine: 9, startSide: 'LEFT', line: 4 }));
    expect(prompt).toContain('lines 9 (before the change) to 4 of that file');
  });

  test('a whole file, and not its first line', async () => {
    const { comment, prompt } = await told(place({}));
    expect([comment?.line, prompt]).toEqual([undefined, expect.stringContaining('that file as a whole')]);
  });

  test('the thread that a reply is in', async () => {
    const { pull, comment, prompt } = await told((pull) => [place({ line: 4 })(pull), github.replyInline(pull, 'So.')]);
    const first = `inline/${github.artifact(pull).inlineComments[0]!.id}`;
    expect([comment?.replyTo, prompt]).toEqual([first, expect.stringContaining(`thread of comment ${first}`)]);
  });

  test('the commit that a review judged', async () => {
    const { pull, prompt } = await told((pull) => [github.review(pull, { verdict: 'approved' }), github.push(pull)]);
    expect(prompt).toContain(`It was made on commit ${pull.headSha}`);
  });
});

test('read_artifact gives the longest comments whole, and leaves out the oldest when they are too many', async () => {
  const pull = newPull();
  const bodies = 'abcdefg'.split('').map((letter) => letter.repeat(65_536));
  for (const body of bodies) github.comment(pull, body);
  const { conversation, omitted } = await readArtifact(pull);
  expect([omitted, conversation.map(({ body }) => bodies.indexOf(body))]).toEqual([1, [1, 2, 3, 4, 5, 6]]);
});

test('read_artifact gives a screenshot a signed link, which changes no revision', async () => {
  const id = randomUUID();
  const body = `It looks like this: ![shot](${github.webUrl}/user-attachments/assets/${id})`;
  const pull = newPull({ body });
  const { news } = await watch(pull);
  await deliver(github.review(pull, { body, comments: [inline(body)] }));
  expect(await news()).toHaveLength(2);

  const signed = expect.stringMatching(`^It looks like this: !\\[shot]\\(\\S+${id}.png\\?jwt=\\w+\\)$`);
  expect(await readArtifact(pull)).toMatchObject({
    description: signed,
    conversation: [{ body: signed }, { body: signed }],
  });
  await sweep();
  expect(await news()).toEqual([]);
});
