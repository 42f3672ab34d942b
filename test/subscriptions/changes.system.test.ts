import { describe, expect, test } from 'vitest';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import type { IssueChanges } from '../../src/stand-ins/linear/issues.js';
import type { Issue } from '../../src/stand-ins/linear/stand-in.js';
import { forgeLane } from '../support/forge-lane.js';
import { allIn, allInProject, type AnyWebhook, failing, inline } from '../support/forge-subjects.js';

const { github, linear, newRepo, newPull, newIssue, watch, deliver, sweep } = await forgeLane();
const sha = 'a'.repeat(40);

type Webhooks = AnyWebhook | AnyWebhook[];
type Case<Artifact> = [string, (artifact: Artifact) => Webhooks, string];

const onPull: Case<ArtifactView>[] = [
  ['closing', (pull) => github.closeArtifact(pull), 'state closed'],
  ['a merge', (pull) => github.merge(pull), 'state merged'],
  ['an edit', (pull) => github.edit(pull, { title: 'New', body: 'Text' }), 'update body=Text title=New'],
  ['a label', (pull) => github.label(pull, 'ui'), 'update labels=bug,ui'],
  ['a label taken off', (pull) => github.unlabel(pull, 'bug'), 'update labels='],
  ['a push', (pull) => github.push(pull, { sha }), `update headSha=${sha}`],
  ['a return to draft', (pull) => github.draft(pull), 'update draft=true'],
  ['a comment', (pull) => github.comment(pull, 'Hello.'), 'comment Hello.'],
  ['an inline comment', (pull) => github.review(pull, { comments: [inline('Why?')] }), 'comment Why?'],
  ['a review', (pull) => github.review(pull, { verdict: 'approved', body: 'Good.' }), 'review approved Good.'],
  ['a failed check', (pull) => github.runChecks(pull, [failing('test'), { name: 'lint' }]), 'checks failure test'],
  ['a passing status', (pull) => github.setStatus(pull, { context: 'cd', state: 'success' }), 'checks success'],
];

const onIssue: Case<ArtifactView>[] = [
  ['closing', (issue) => github.closeArtifact(issue), 'state closed'],
  ['deletion', (issue) => github.deleteIssue(issue), 'state closed deleted'],
  ['a transfer', (issue) => github.transferIssue(issue, newRepo()).webhooks, 'state closed transferred'],
  ['an edit', (issue) => github.edit(issue, { title: 'New' }), 'update title=New'],
  ['a label', (issue) => github.label(issue, 'ui'), 'update labels=ui'],
  ['a comment', (issue) => github.comment(issue, 'Hello.'), 'comment Hello.'],
];

const update = (changes: IssueChanges) => (issue: Issue) => linear.updateIssue(issue, changes);
const onLinear: Case<Issue>[] = [
  ['a start', update({ state: 'In Progress' }), 'state open In Progress'],
  ['completion', update({ state: 'Done' }), 'state closed Done'],
  ['removal', (issue) => linear.removeIssue(issue), 'state closed removed'],
  ['a new title', update({ title: 'New' }), 'update title=New'],
  ['a first description', update({ description: 'Text' }), 'update body=Text'],
  ['a label', update({ labels: ['bug'] }), 'update labels=bug'],
  ['a move to another team', update({ teamKey: 'OPS' }), 'update team=Operations'],
  ['a comment', (issue) => linear.comment(issue, 'Hello.'), 'comment Hello.'],
];

const byWebhook = (webhooks: Webhooks) => deliver(webhooks, webhooks);

describe.each([
  ['promise 2: a webhook delivered twice makes one notification, and a sweep adds none', byWebhook, sweep],
  ['promise 4: a sweep brings what a webhook did not, and the late webhook adds nothing', sweep, byWebhook],
])('%s', (_promise, first, second) => {
  async function told(watcher: { heard(): Promise<string[]> }, webhooks: Webhooks) {
    await first(webhooks);
    const atFirst = await watcher.heard();
    await second(webhooks);
    return [atFirst, await watcher.heard()];
  }

  test.each(onPull)('for %s on a pull request', async (_change, act, expected) => {
    const pull = newPull({ labels: ['bug'] });
    expect(await told(await watch(pull), act(pull))).toEqual([[expected], []]);
  });

  test.each(onIssue)('for %s on a GitHub issue', async (_change, act, expected) => {
    const issue = newIssue();
    expect(await told(await watch(issue), act(issue))).toEqual([[expected], []]);
  });

  test.each(onLinear)('for %s on a Linear issue', async (_change, act, expected) => {
    const issue = linear.createIssue();
    expect(await told(await watch(issue), act(issue))).toEqual([[expected], []]);
  });

  test('for reopening, and for a dismissal', async () => {
    const pull = newPull();
    github.review(pull, { verdict: 'changes_requested', body: 'No.' });
    github.closeArtifact(pull);
    const watcher = await watch(pull);
    expect(await told(watcher, github.reopen(pull))).toEqual([['state open'], []]);
    expect(await told(watcher, github.dismissReview(pull))).toEqual([['review dismissed No.'], []]);
  });

  test.each([
    ['issue', 'opened 3'],
    ['pull_request', 'opened 4'],
  ] as const)('for a new %s in a repository, which tells of nothing else', async (kind, expected) => {
    const repo = newRepo();
    const [issue, pull] = [newIssue(repo), newPull({}, repo)];
    const watcher = await watch(allIn(repo, kind));
    const opened = [...github.openIssue(repo).webhooks, ...github.openPullRequest(repo).webhooks];
    const others = [...github.comment(issue, 'Hello.'), ...github.merge(pull)];
    expect(await told(watcher, [...opened, ...others])).toEqual([[expected], []]);
  });

  test('for an issue created in a Linear project, or added to it, and for no other', async () => {
    const project = linear.createProject('Launch');
    const [outside, member] = [linear.createIssue(), linear.createIssue({ projectId: project.id })];
    const watcher = await watch(allInProject(project));
    const created = linear.createIssue({ projectId: project.id });
    const noise = [linear.updateIssue(member, { title: 'New' }), linear.issueCreated(linear.createIssue())];

    expect(await told(watcher, [linear.issueCreated(created), ...noise])).toEqual([[`opened ${created.number}`], []]);
    const added = linear.updateIssue(outside, { projectId: project.id });
    expect(await told(watcher, added)).toEqual([[`opened ${outside.number}`], []]);
  });

  test("for a person's comment on Linear, but not for the app's own, a session's placeholder or noise", async () => {
    const issue = linear.createIssue();
    const watcher = await watch(issue);
    linear.delegate(issue);
    linear.comment(issue, 'Done.', { asApp: true });
    linear.comment(issue, 'Thanks.');
    const webhooks = [...linear.commentWebhooks(issue), linear.updateIssue(issue, { sortOrder: 5 })];
    expect(await told(watcher, webhooks)).toEqual([['comment Thanks.'], []]);
  });
});

test('a merge conflict, which has no webhook, is told once for each head', async () => {
  const pull = newPull();
  const watcher = await watch(pull);
  for (const mergeable of [false, null, false]) {
    github.setMergeable(pull, mergeable);
    await sweep();
  }
  expect(await watcher.heard()).toEqual(['update mergeConflict=true']);

  await deliver(github.push(pull, { sha }));
  github.setMergeable(pull, false);
  await sweep();
  expect(await watcher.heard()).toEqual([`update headSha=${sha}`, 'update mergeConflict=true']);
});

test('a Linear issue that moves to another team is still heard, under its new name', async () => {
  const issue = linear.createIssue();
  const watcher = await watch(issue);
  await deliver(linear.updateIssue(issue, { teamKey: 'OPS' }), linear.comment(issue, 'Hello.'));
  expect((await watcher.news()).at(-1)).toMatchObject({ change: 'comment', repo: 'OPS', number: issue.number });
  expect(await watcher.subscribeTo(issue)).toMatchObject({ id: watcher.first.id, repo: 'OPS' });
});

test("a sweep reads past Linear's first page of comments, and of a project's issues", async () => {
  const project = linear.createProject('Large');
  const issue = linear.createIssue();
  const watchers = [await watch(issue), await watch(allInProject(project))];
  for (let n = 0; n < 101; n++) {
    linear.comment(issue, `${n}`);
    linear.createIssue({ projectId: project.id });
  }
  await sweep();
  for (const watcher of watchers) expect(new Set(await watcher.heard()).size).toBe(101);
});
