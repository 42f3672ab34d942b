import { EventEmitter, once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { forgeLane } from '../support/forge-lane.js';
import { allIn, allInProject, failing, inline } from '../support/forge-subjects.js';

const lane = await forgeLane();
const { github, linear, db, newRepo, newPull, newIssue, watch, deliver, sweep, duringNextRead, requestsOf } = lane;

const stored = async () => (await db.query('SELECT snapshot, revision, etags FROM forge_artifact_cursors')).rows;

describe('a field follows the newest observation that carries it', () => {
  test('a webhook that arrives behind a newer one changes nothing, and costs no read', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    const [older, newer] = [github.edit(issue, { title: 'Older' }), github.edit(issue, { title: 'Newer' })];
    expect(await requestsOf(() => deliver(newer, older))).toEqual([]);
    expect(await watcher.heard()).toEqual(['update title=Newer']);
  });

  test('a tie that differs is settled by one read', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    const first = github.edit(issue, { title: 'First' });
    github.clock.hold();
    const second = github.edit(issue, { title: 'Second' });
    const requests = await requestsOf(() => deliver(second, first));
    expect(requests.filter((path) => path.endsWith('/issues/1'))).toHaveLength(1);
    expect(await watcher.heard()).toEqual(['update title=Second']);
  });

  test('a read is discarded if one begun later has committed', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.runChecks(pull, [failing('test')]);
    duringNextRead('readArtifact', () => (github.runChecks(pull, [{ name: 'test' }]), watch(pull)));
    await sweep();
    expect(await watcher.heard()).toEqual(['checks success']);
  });

  test('a read does not undo a webhook of the same second that came while it was under way', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.comment(issue, 'Hello.');
    github.clock.hold();
    duringNextRead('readArtifact', () => deliver(github.closeArtifact(issue)));
    await sweep();
    expect(await watcher.heard()).toEqual(['state closed', 'comment Hello.']);
  });

  test('a change that is undone with no webhook is found by the next sweep', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.clock.hold();
    await deliver(github.closeArtifact(issue));
    github.reopen(issue);
    await sweep();
    expect(await watcher.heard()).toEqual(['state closed', 'state open']);
  });

  test('a verdict that arrives after its own dismissal is not told', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    const approved = github.review(pull, { verdict: 'approved' });
    await deliver(github.dismissReview(pull), approved);
    expect(await watcher.heard()).toEqual(['review dismissed']);
  });

  test('a comment that was deleted stays seen', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    const created = github.comment(issue, 'Oops.');
    await deliver(created, github.deleteComment(issue));
    await sweep();
    await deliver(created);
    expect(await watcher.heard()).toEqual(['comment Oops.']);
  });
});

describe('no change falls between subscribing and its read', () => {
  test('a comment made during the read is told', async () => {
    const issue = newIssue();
    duringNextRead('readArtifact', () => deliver(github.comment(issue, 'Meanwhile.')));
    expect(await (await watch(issue)).heard()).toEqual(['comment Meanwhile.']);
  });

  test('a check that fails during the read is brought by the next sweep', async () => {
    const pull = newPull();
    duringNextRead('readArtifact', () => deliver(github.runChecks(pull, [failing('test')])));
    const watcher = await watch(pull);
    await sweep();
    expect(await watcher.heard()).toEqual(['checks failure test']);
  });

  test("an issue opened between two agents' first reads of a repository reaches the earlier one", async () => {
    const issues = allIn(newRepo(), 'issue');
    const progress = new EventEmitter();
    let later: Promise<unknown> | undefined;
    duringNextRead('readContainer', () => {
      newIssue(issues.repo);
      duringNextRead('readContainer', () => (progress.emit('later has read'), once(progress, 'earlier is in')));
      later = watch(issues);
      return once(progress, 'later has read');
    });
    const earlier = await watch(issues);
    progress.emit('earlier is in');
    await later;
    await sweep();
    expect(await earlier.heard()).toEqual(['opened 1']);
  });
});

describe('a cut or malformed answer is never taken into a snapshot, and the next sweep brings what it hid', () => {
  const [comment, inlineComment, review, checks] = [
    'comment Hello.',
    'comment Why?',
    'review approved',
    'checks failure test',
  ];
  const hiddenBy: [RegExp, string[]][] = [
    [/pulls\/1$/, [comment, inlineComment, review, checks]],
    [/issues\/1\/comments/, [comment]],
    [/reviews/, [review]],
    [/pulls\/1\/comments/, [inlineComment]],
    [/actions\/runs/, [checks]],
    [/check-runs/, [checks]],
    [/status$/, [checks]],
  ];

  test.each(['cut', 'malformed', 'wrong-shape'] as const)('with each answer of GitHub %s in turn', async (kind) => {
    for (const [route, hidden] of hiddenBy) {
      const pull = newPull();
      const watcher = await watch(pull);
      github.comment(pull, 'Hello.');
      github.review(pull, { verdict: 'approved', comments: [inline('Why?')] });
      github.runChecks(pull, [failing('test')]);
      github.fail({ kind, route, times: 1 });
      expect(await sweep()).toMatchObject({ failures: 1 });
      expect(await watcher.heard()).toEqual(
        [comment, inlineComment, review, checks].filter((one) => !hidden.includes(one)),
      );
      await sweep();
      expect(await watcher.heard()).toEqual(hidden);
      await watcher.unsubscribe();
    }
  });

  test("with a repository's list cut", async () => {
    const repo = newRepo();
    const watcher = await watch(allIn(repo, 'issue'));
    const before = await stored();
    newIssue(repo);
    github.fail({ kind: 'cut', times: 1 });
    expect(await sweep()).toMatchObject({ failures: 1 });
    expect(await stored()).toEqual(before);
    await sweep();
    expect(await watcher.heard()).toEqual(['opened 1']);
  });

  test.each(['cut', 'refuse', 'unavailable'] as const)("with Linear's fault %s", async (kind) => {
    const project = linear.createProject('Launch');
    const issue = linear.createIssue();
    const [ofIssue, ofProject] = [await watch(issue), await watch(allInProject(project))];
    const before = await stored();
    linear.updateIssue(issue, { title: 'New', projectId: project.id });
    linear.fail({ kind });
    expect(await sweep()).toMatchObject({ failures: 2 });
    expect(await stored()).toEqual(expect.arrayContaining(before));
    linear.heal();
    await sweep();
    expect([await ofIssue.heard(), await ofProject.heard()]).toEqual([
      ['update title=New'],
      [`opened ${issue.number}`],
    ]);
  });
});
