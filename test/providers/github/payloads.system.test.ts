import { describe, expect, test } from 'vitest';
import type { ArtifactView } from '../../../src/stand-ins/github/stand-in.js';
import { forgeLane } from '../../support/forge-lane.js';
import { allIn, inline, requestFor, uniqueName } from '../../support/forge-subjects.js';

const { github, newRepo, newPull, newIssue, watch, deliver, sweep } = await forgeLane();

function rename(repo: string): string {
  const name = uniqueName();
  github.rename(repo, name);
  return `acme/${name}`;
}

describe('payloads can be wrong, and REST can lag them', () => {
  test('closed with state open, and unlabeled still listing the label, are settled by a read', async () => {
    const pull = newPull({ labels: ['bug'] });
    const watcher = await watch(pull);
    await deliver(github.unlabel(pull, 'bug', { wrongPayload: true }));
    await deliver(github.closeArtifact(pull, { wrongPayload: true }));
    expect(await watcher.heard()).toEqual(['update labels=', 'state closed']);
  });

  test.each(['body', 'user', 'id', 'created_at'])(
    'a comment whose %s has changed its type is read instead',
    async (field) => {
      const issue = newIssue();
      const watcher = await watch(issue);
      const webhook = github.comment(issue, 'Hello.')[0]!;
      Object.assign(webhook.body.comment as object, { [field]: true });
      await deliver(webhook);
      expect(await watcher.news()).toMatchObject([{ comment: { author: 'alice', body: 'Hello.' } }]);
    },
  );

  test.each(['labels', 'draft', 'base', 'node_id'])(
    'an opening is told at once although its %s is odd',
    async (field) => {
      const repo = newRepo();
      const watcher = await watch(allIn(repo, 'pull_request'));
      const webhook = github.openPullRequest(repo).webhooks[0]!;
      Object.assign(webhook.body.pull_request as object, { [field]: 7 });
      await deliver(webhook);
      expect(await watcher.heard()).toEqual(['opened 1']);
    },
  );

  test.each(['missing', 'stale'] as const)('a read that finds the issue %s is made again', async (answer) => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.lag(issue, { answer, reads: 2 });
    await deliver(github.closeArtifact(issue, { wrongPayload: true }));
    expect(await watcher.heard()).toEqual(['state closed']);
  });

  test('old data from REST does not undo a webhook', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.lag(issue, { answer: 'stale', reads: 2 });
    await deliver(github.closeArtifact(issue));
    await sweep();
    expect(await watcher.heard()).toEqual(['state closed']);
  });

  test.each<[string, (pull: ArtifactView) => unknown, string]>([
    ['a comment', (pull) => github.comment(pull, 'Hello.'), 'comment Hello.'],
    ['closing', (pull) => github.closeArtifact(pull), 'state closed'],
    ['a description', (pull) => github.edit(pull, { body: 'Text' }), 'update body=Text'],
    ['a label', (pull) => github.label(pull, 'bug'), 'update labels=bug'],
    ['a return to draft', (pull) => github.draft(pull), 'update draft=true'],
  ])('a sweep whose read lags %s in the same second leaves it for the next', async (_change, act, expected) => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.clock.hold();
    github.lag(pull, { answer: 'stale', reads: 4 });
    act(pull);
    await sweep();
    await sweep();
    expect(await watcher.heard()).toEqual([expected]);
  });

  test('nor is a dismissal lost when the list of reviews lags it', async () => {
    const pull = newPull();
    github.review(pull, { verdict: 'approved' });
    const watcher = await watch(pull);
    github.clock.hold();
    github.lag(pull, { answer: 'stale', reads: 4 });
    github.dismissReview(pull);
    await sweep();
    await sweep();
    expect(await watcher.heard()).toEqual(['review dismissed']);
  });

  test('nor an inline comment when its list lags that of reviews', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.lag(pull, { answer: 'stale', route: `/pulls/${pull.number}/comments` });
    github.review(pull, { verdict: 'approved', comments: [inline('Why?')] });
    await sweep();
    expect(await watcher.heard()).toEqual(['review approved']);
    await sweep();
    expect(await watcher.heard()).toEqual(['comment Why?']);
  });
});

describe('a webhook and REST word one thing differently, and that is no change', () => {
  test.each<[string, (pull: ArtifactView) => Parameters<typeof deliver>, string[]]>([
    ['the case of a verdict', (pull) => github.review(pull, { verdict: 'approved' }), ['review approved']],
    ['an empty body, null or ""', (pull) => github.edit(pull, { body: '' }), ['update body=']],
    ["the web editor's CRLF", (pull) => github.edit(pull, { webEditor: true }), []],
    ['the order of labels', (pull) => [github.unlabel(pull, 'a'), github.label(pull, 'a')].reverse(), []],
    [
      '`merged`, which a review lacks',
      (pull) => [github.merge(pull), github.review(pull, { body: 'Late.' })],
      ['state merged', 'review commented Late.'],
    ],
    ['a null user', (pull) => github.comment(pull, 'Boo.', { by: null }), ['comment Boo.']],
    [
      "a bot's login",
      (pull) => github.review(pull, { body: 'Beep.', by: { login: 'copilot[bot]', webhookLogin: 'Copilot' } }),
      ['review commented Beep.'],
    ],
  ])('%s', async (_difference, act, expected) => {
    const pull = newPull({ body: 'One\nTwo', labels: ['a', 'b'] });
    const watcher = await watch(pull);
    await deliver(...act(pull));
    const { revision } = await watcher.now();
    await sweep();
    expect([await watcher.heard(), (await watcher.now()).revision]).toEqual([expected, revision]);
  });
});

test.each([
  ['a webhook', deliver],
  ['a sweep', sweep],
])(
  'write access decides whose text %s brings from a public repository, and author_association does not',
  async (_way, bring) => {
    const issue = newIssue(newRepo({ private: false }));
    github.setPermission(issue.repo, 'reader', 'read', 'COLLABORATOR');
    github.setPermission(issue.repo, 'writer', 'write', 'NONE');
    const watcher = await watch(issue);
    await bring(['reader', 'writer'].flatMap((by) => github.comment(issue, 'Hello.', { by })));
    expect(await watcher.news()).toMatchObject([
      { comment: { author: 'reader', body: '', withheld: true } },
      { comment: { author: 'writer', body: 'Hello.' } },
    ]);
  },
);

describe('a review sends one event for itself and one for each inline comment', () => {
  test('the empty review around an inline reply is dropped, and the reply kept with its file and line', async () => {
    const pull = newPull();
    github.review(pull, { comments: [inline('Why?', 12)] });
    const watcher = await watch(pull);
    await deliver(github.replyInline(pull, 'Because.'));
    await sweep();
    expect(await watcher.news()).toMatchObject([{ comment: { body: 'Because.', path: 'src/a.ts', line: 12 } }]);
  });

  test('an inline comment that a push has outdated keeps the lines and the commit that it was made on', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.review(pull, { comments: [{ ...inline('Why?', 12), startLine: 10 }] });
    github.push(pull, { outdatesComments: true });
    await sweep();
    const comment = { startLine: 10, line: 12, outdated: true, commit: pull.headSha };
    expect((await watcher.news()).at(-1)).toMatchObject({ comment });
  });
});

describe('names vary in case and change on rename', () => {
  test('another case, or a former name, finds the same subscription', async () => {
    const issue = newIssue();
    const { first, subscribeTo } = await watch({ ...requestFor(issue), repo: issue.repo.toUpperCase() });
    expect(first.repo).toBe(issue.repo);
    const repo = rename(issue.repo);
    expect(await subscribeTo(issue)).toMatchObject({ id: first.id, repo, revision: first.revision });
  });

  test.each([newIssue, newPull])('a rename is no change, and what follows it is heard (%#)', async (create) => {
    const artifact = create();
    const watcher = await watch(artifact);
    const repo = rename(artifact.repo);
    await deliver(github.comment(artifact, 'Delivered.'));
    github.comment(artifact, 'Lost.');
    await sweep();
    expect(await watcher.news()).toMatchObject([{ comment: { body: 'Delivered.' } }, { repo, change: 'comment' }]);
  });

  test('a repository that takes over a former name is not taken for the container that had it', async () => {
    const repo = newRepo();
    const watcher = await watch(allIn(repo, 'issue'));
    rename(repo);
    newIssue(newRepo({ name: repo.split('/')[1] }));
    await sweep();
    expect(await watcher.heard()).toEqual([]);
  });

  test('nor for the artifact, and subscribing again under the new name mends the subscription', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    const renamed = { ...pull, repo: rename(pull.repo) };
    github.comment(newPull({}, newRepo({ name: pull.repo.split('/')[1] })), 'Elsewhere.');
    github.comment(renamed, 'Here.');
    await sweep();
    expect(await watcher.heard()).toEqual([]);
    expect(await watcher.subscribeTo(renamed)).toMatchObject({ id: watcher.first.id, repo: renamed.repo });
    expect(await watcher.heard()).toEqual(['comment Here.']);
  });
});

test('a 404 says only that access is lost, so nothing is told until it is back', async () => {
  const issue = newIssue();
  const watcher = await watch(issue);
  github.uninstall(issue.repo);
  github.comment(issue, 'Unseen.');
  expect([(await sweep()).failures, await watcher.heard()]).toEqual([1, []]);
  github.install(issue.repo);
  await sweep();
  expect(await watcher.heard()).toEqual(['comment Unseen.']);
});

test('a 410 for issues that are turned off is no deletion', async () => {
  const issue = newIssue();
  const watcher = await watch(issue);
  github.comment(issue, 'Unseen.');
  github.fail({ kind: 'issues-disabled', route: '/issues/', times: 1 });
  expect([(await sweep()).failures, await watcher.heard()]).toEqual([1, []]);
  await sweep();
  expect(await watcher.heard()).toEqual(['comment Unseen.']);
});

test('IDs past 2^53 stay apart, and are the same in a webhook as in REST', async () => {
  github.useHugeIds();
  const pull = newPull();
  const watcher = await watch(pull);
  await deliver(['1', '2', '3'].flatMap((body) => github.comment(pull, body)));
  await sweep();
  const ids = (await watcher.news()).map(({ comment }) => comment?.id);
  expect(ids).toEqual(github.artifact(pull).comments.map(({ id }) => id));
});
