import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { listAlerts } from '../../src/operations/alerts.js';
import { renderNotification } from '../../src/subscriptions/render.js';
import { nextTargets } from '../../src/subscriptions/sweeps.js';
import { forgeLane } from '../support/forge-lane.js';
import { allIn, failing, inline } from '../support/forge-subjects.js';

const { github, linear, db, newRepo, newPull, newIssue, watch, sweep, requestsOf } = await forgeLane();

/** Oldest read first. */
async function watchedIssues(count: number, repo = newRepo()) {
  const watched = [];
  for (let n = 0; n < count; n++) {
    const issue = newIssue(repo);
    watched.push({ issue, ...(await watch(issue)) });
  }
  return watched;
}

const heardBy = (watchers: { heard(): Promise<string[]> }[]) => Promise.all(watchers.map((one) => one.heard()));
const issuesRead = async () => (await requestsOf(sweep)).flatMap((path) => path.match(/issues\/(\d+)$/)?.[1] ?? []);

describe('promise 4: a reconcile with nothing missed notifies nobody', () => {
  test('and asks each provider once, and each container conditionally', async () => {
    const pull = newPull({ labels: ['bug'], body: 'Text' });
    github.review(pull, { verdict: 'approved', comments: [inline('Why?')] });
    github.runChecks(pull, [failing('test')]);
    github.runChecks(pull, [{ name: 'test' }]);
    github.setMergeable(pull, false);
    const merged = newPull();
    github.merge(merged);
    const watchers = [];
    for (const subject of [pull, merged, newIssue(), linear.createIssue(), allIn(pull.repo, 'pull_request')]) {
      watchers.push(await watch(subject));
    }
    expect(await sweep()).toMatchObject({ total: 5, targets: 5, requests: 3, notModified: 1, diffs: 0, failures: 0 });
    expect((await heardBy(watchers)).flat()).toEqual([]);
  });
});

describe('promise 4: what a webhook never brought, the next reconcile brings', () => {
  test('by reading only what has changed', async () => {
    const watched = await watchedIssues(3);
    github.comment(watched[1]!.issue, 'Lost.');
    expect(await issuesRead()).toEqual(['2']);
    expect(await heardBy(watched)).toEqual([[], ['comment Lost.'], []]);
  });

  test.each(['unavailable', 'cut', 'wrong-shape'] as const)('by reading all if the batch query is %s', async (kind) => {
    const watched = await watchedIssues(2);
    github.comment(watched[1]!.issue, 'Lost.');
    github.fail({ kind, route: 'graphql' });
    expect(await issuesRead()).toEqual(['1', '2']);
    expect(await heardBy(watched)).toEqual([[], ['comment Lost.']]);
  });

  test('past one bad target', async () => {
    const watched = await watchedIssues(3);
    for (const { issue } of watched) github.comment(issue, 'Lost.');
    github.fail({ kind: 'unavailable', route: /issues\/1$/ });
    expect(await sweep()).toMatchObject({ targets: 3, failures: 1, diffs: 2, cutShort: {} });
    expect(await heardBy(watched)).toEqual([[], ['comment Lost.'], ['comment Lost.']]);
  });

  test('past an owner who has removed the App, at no cost to the other owners', async () => {
    const gone = newRepo({ owner: 'gone' });
    await watchedIssues(1, gone);
    const kept = await watchedIssues(2);
    github.uninstall(gone);
    github.comment(kept[1]!.issue, 'Lost.');
    const read = (await requestsOf(sweep)).filter((path) => /acme.*issues\/\d+$/.test(path));
    expect(read).toEqual([`/repos/${kept[1]!.issue.repo}/issues/2`]);
    expect(await heardBy(kept)).toEqual([[], ['comment Lost.']]);
  });

  test('for more targets than one batch holds', async () => {
    const [first] = await watchedIssues(1);
    const issues = Array.from({ length: 101 }, () => linear.createIssue());
    for (const issue of issues) await first!.subscribeTo(issue);
    linear.comment(issues.at(-1)!, 'Lost.');
    expect(await sweep()).toMatchObject({ targets: 102, diffs: 1, requests: 4 });
    expect(await first!.heard()).toEqual(['comment Lost.']);
  });
});

describe('one failing list costs a sweep only that list', () => {
  const lists = {
    'comment Said.': /issues\/\d+\/comments$/,
    'review approved': /reviews$/,
    'comment Here.': /pulls\/\d+\/comments$/,
    'checks failure test': /check-runs$/,
  };
  const kinds = ['unavailable', 'cut', 'wrong-shape', 'issues-disabled'] as const;

  test.each(Object.entries(lists).map(([lost, route], n) => [kinds[n]!, lost, route] as const))(
    'when it is %s, only "%s" waits for the next',
    async (kind, lost, route) => {
      const pull = newPull();
      const { heard } = await watch(pull);
      github.comment(pull, 'Said.');
      github.review(pull, { verdict: 'approved', comments: [inline('Here.')] });
      github.runChecks(pull, [failing('test')]);
      github.merge(pull);
      github.fail({ kind, route });
      expect(await sweep()).toMatchObject({ failures: 1, diffs: 1 });
      const others = [...Object.keys(lists).filter((news) => news !== lost), 'state merged'];
      expect((await heard()).sort()).toEqual(others.sort());
      github.heal();
      expect([(await sweep()).failures, await heard()]).toEqual([0, [lost]]);
    },
  );

  test('and a list that fails on its second page loses nothing of its first', async () => {
    const { issue, heard } = (await watchedIssues(1))[0]!;
    for (let n = 0; n < 101; n++) github.comment(issue, 'Lost.');
    github.closeArtifact(issue);
    let pages = 0;
    const secondPage = { [Symbol.search]: (line: string) => (line.endsWith('/comments') && ++pages === 2 ? 0 : -1) };
    github.fail({ kind: 'unavailable', route: secondPage as RegExp });
    await sweep();
    expect(await heard()).toEqual(['state closed']);
    await sweep();
    expect(await heard()).toHaveLength(101);
  });

  test('and a repository that fails every read is no outage, while the batch query is answered', async () => {
    const broken = newRepo();
    const watched = [...(await watchedIssues(11, broken)), ...(await watchedIssues(1))];
    for (const { issue } of watched) github.comment(issue, 'Lost.');
    github.fail({ kind: 'unavailable', route: `/repos/${broken}/issues` });
    expect(await sweep()).toMatchObject({ failures: 11, diffs: 1 });
  });
});

describe('a rate limit ends the sweep of what shares it until next time', () => {
  test('which begins with what was left, since it was least recently read', async () => {
    const watched = await watchedIssues(3);
    const onLinear = linear.createIssue();
    const elsewhere = await watch(onLinear);
    for (const { issue } of watched) github.comment(issue, 'Lost.');
    linear.comment(onLinear, 'Lost.');
    github.fail({ kind: 'secondary-limit', route: /issues\/2$/, times: 1 });

    expect(await sweep()).toMatchObject({ cutShort: { 'github/acme': expect.stringContaining('rate-limiting') } });
    expect(await heardBy([...watched, elsewhere])).toEqual([['comment Lost.'], [], [], ['comment Lost.']]);
    github.comment(watched[0]!.issue, 'Again.');
    expect(await issuesRead()).toEqual(['2', '3', '1']);
  });

  test("and another owner's installation, which has a limit of its own, is still swept", async () => {
    const watched = [...(await watchedIssues(2, newRepo({ owner: 'Busy' }))), ...(await watchedIssues(1))];
    for (const { issue } of watched) github.comment(issue, 'Lost.');
    github.fail({ kind: 'rate-limit', route: '/repos/Busy/' });
    expect(Object.keys((await sweep()).cutShort)).toEqual(['github/busy']);
    expect(await heardBy(watched)).toEqual([[], [], ['comment Lost.']]);
  });

  test('with no read at all, when it meets the batch query', async () => {
    await watchedIssues(1);
    await watch(linear.createIssue());
    github.fail({ kind: 'rate-limit' });
    linear.fail({ kind: 'rate-limit' });
    const { requests, cutShort } = await sweep();
    expect([requests, Object.keys(cutShort).sort()]).toEqual([2, ['github/acme', 'linear']]);
  });
});

test('ten unanswered reads in a row end the sweep of that provider, whoever owns them', async () => {
  for (const owner of ['one', 'two', 'three']) await watchedIssues(6, newRepo({ owner }));
  github.fail({ kind: 'unavailable' });
  expect(await sweep()).toMatchObject({ failures: 10, cutShort: { github: expect.stringContaining('502') } });
});

describe('a rotating full read covers every artifact daily', () => {
  test('each sweep takes the share of a day that has passed since the last', async () => {
    await sweep();
    await watchedIssues(4);
    const halfADayLater = async () => {
      await db.query(`UPDATE sweeps SET started_at = now() - interval '12 hours'`);
      return issuesRead();
    };
    expect([await halfADayLater(), await halfADayLater(), await issuesRead()]).toEqual([['1', '2'], ['3', '4'], []]);
  });

  test('whatever was last read a day ago is read', async () => {
    await sweep();
    await watchedIssues(2);
    await db.query(`UPDATE forge_artifact_cursors SET read_at = now() - interval '25 hours' WHERE number = 2`);
    expect(await issuesRead()).toEqual(['2']);
  });
});

test("after a day's downtime, what is open is read first, and the full reads are spread over later sweeps", async () => {
  await sweep();
  const repo = newRepo();
  const closed = Array.from({ length: 55 }, () => newIssue(repo));
  for (const issue of closed) github.closeArtifact(issue);
  const open = newIssue(repo);
  const watcher = await watch(closed[0]!);
  for (const issue of [...closed.slice(1), open]) await watcher.subscribeTo(issue);
  github.comment(closed[9]!, 'Late.');
  github.comment(open, 'Missed.');
  await db.query(`UPDATE sweeps SET started_at = now() - interval '25 hours';
    UPDATE forge_artifact_cursors SET read_at = read_at - interval '25 hours'`);

  const [first, second] = [await issuesRead(), await issuesRead()];
  expect(first.slice(0, 3)).toEqual(['56', '10', '1']);
  expect([first.length, second, await issuesRead()]).toEqual([52, ['52', '53', '54', '55'], []]);
  expect(await watcher.heard()).toEqual(['comment Missed.', 'comment Late.']);
});

test('what is closed does not wait for ever behind what is open', async () => {
  const repo = newRepo();
  const [closed, open] = [newIssue(repo), newIssue(repo)];
  github.closeArtifact(closed);
  await (await watch(closed)).subscribeTo(open);
  const { id } = await sweep();
  await db.query(`UPDATE forge_artifact_cursors SET read_at = now() + number * interval '1 second' WHERE repo = $1`, [
    open.repo,
  ]);
  const orderAfter = async (sweepsMissed: number) => {
    await db.query('UPDATE forge_artifact_cursors SET last_sweep_id = $1', [id - sweepsMissed]);
    const targets = await nextTargets(db, id, ['github'], 1000);
    return targets.filter((target) => target.repo === closed.repo).map(({ number }) => number);
  };
  expect([await orderAfter(47), await orderAfter(48)]).toEqual([
    [open.number, closed.number],
    [closed.number, open.number],
  ]);
});

describe('a target that the provider has refused for a day', () => {
  beforeEach(() => db.query('DELETE FROM alerts'));
  const aDayPasses = () =>
    db.query(`UPDATE forge_artifact_cursors SET refused_since = refused_since - interval '1 day'`);
  const failuresOfSweep = async () => (await sweep()).failures;

  test('is reported once to its subscribers and the operator, and fails no more sweeps', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.uninstall(issue.repo);
    expect([await failuresOfSweep(), await failuresOfSweep(), await listAlerts(db)]).toEqual([1, 1, []]);
    await aDayPasses();
    expect([await failuresOfSweep(), await failuresOfSweep()]).toEqual([0, 0]);

    const news = await watcher.news();
    expect(news).toMatchObject([{ change: 'update', update: { unreadable: true }, url: issue.url }]);
    expect(renderNotification(news[0]!)).toContain('unable to read it for a day');
    expect(await listAlerts(db)).toMatchObject([{ message: expect.stringContaining(`${issue.repo}#1`) }]);
  });

  test('is reported too if only one of its lists is refused', async () => {
    const pull = newPull();
    await watch(pull);
    github.setAppPermissions({ checks: undefined });
    onTestFinished(() => github.setAppPermissions({ checks: 'read' }));
    github.revokeTokens();
    github.comment(pull, 'So that it is read.');
    expect(await failuresOfSweep()).toBe(1);
    await aDayPasses();
    expect(await failuresOfSweep()).toBe(0);
    expect(await listAlerts(db)).toMatchObject([{ message: expect.stringContaining('Checks: read') }]);
  });

  test('brings what was missed when access returns, and a later refusal starts a new day', async () => {
    const issue = newIssue();
    const watcher = await watch(issue);
    github.uninstall(issue.repo);
    github.comment(issue, 'Unseen.');
    await sweep().then(aDayPasses).then(sweep).then(watcher.news);
    github.install(issue.repo);
    await sweep();
    github.uninstall(issue.repo);
    expect([await failuresOfSweep(), await watcher.heard()]).toEqual([1, ['comment Unseen.']]);
  });

  test('is reported to the operator alone if it is a container, which delivers only what was opened', async () => {
    const repo = newRepo();
    const watcher = await watch(allIn(repo, 'issue'));
    github.uninstall(repo);
    await sweep().then(aDayPasses);
    expect([await failuresOfSweep(), await watcher.heard()]).toEqual([0, []]);
    expect(await listAlerts(db)).toMatchObject([{ message: expect.stringContaining(`${repo} issues`) }]);
  });

  test('is not one that it failed to answer for', async () => {
    const watcher = await watch(newIssue());
    github.fail({ kind: 'unavailable' });
    await sweep().then(aDayPasses);
    expect([await failuresOfSweep(), await watcher.heard(), await listAlerts(db)]).toEqual([1, [], []]);
  });
});

test('a deleted issue is no longer swept', async () => {
  const [watched] = await watchedIssues(1);
  github.deleteIssue(watched!.issue);
  expect([await sweep(), await sweep()]).toMatchObject([{ diffs: 1 }, { targets: 0, requests: 0 }]);
});
