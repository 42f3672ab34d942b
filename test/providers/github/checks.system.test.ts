import { describe, expect, onTestFinished, test } from 'vitest';
import type { Conclusion } from '../../../src/stand-ins/github/records.js';
import { renderNotification } from '../../../src/subscriptions/render.js';
import { forgeLane } from '../../support/forge-lane.js';
import { failing } from '../../support/forge-subjects.js';

const { github, newPull, watch, deliver, sweep, requestsOf } = await forgeLane();

async function watchedPull(fields?: { fork: boolean }) {
  const pull = newPull(fields);
  const watcher = await watch(pull);
  return { pull, ...watcher, verdict: async () => (await watcher.now()).current.checks?.state };
}

describe('checks are matched to a pull request by our own record of its head', () => {
  test("a fork's suite lists no pull request, and is heard", async () => {
    const { pull, heard } = await watchedPull({ fork: true });
    await deliver(github.runChecks(pull, [failing('test')]));
    expect(await heard()).toEqual(['checks failure test']);
  });

  test("a suite that lists another repository's pull request, at the same commit, tells that one nothing", async () => {
    const { pull, heard } = await watchedPull();
    const foreign = newPull({ sha: pull.headSha });
    const other = await watch(foreign);
    await deliver(github.runChecks(pull, [failing('test')], { alsoLists: [foreign] }));
    expect([await heard(), await other.heard()]).toEqual([['checks failure test'], []]);
  });

  test('the checks of an old head are ignored, with no read', async () => {
    const { pull, heard } = await watchedPull();
    await deliver(github.push(pull));
    await heard();
    const late = github.runChecks({ repo: pull.repo, sha: pull.headSha }, [failing('test')]);
    expect([await requestsOf(() => deliver(late)), await heard()]).toEqual([[], []]);
  });

  test('a suite that overtakes the webhook of its push is heard when that comes', async () => {
    const { pull, heard } = await watchedPull();
    const pushed = github.push(pull);
    await deliver(github.runChecks(pull, [failing('test')]), pushed);
    expect(await heard()).toEqual([expect.stringContaining('update headSha'), 'checks failure test']);
  });

  test('a new head that passes is told, although the old one passed too', async () => {
    const { pull, news } = await watchedPull();
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    await deliver(github.push(pull), github.runChecks(pull, [{ name: 'test' }]));
    const heads = (await news()).flatMap(({ checks }) => checks?.headSha ?? []);
    expect(heads).toEqual([pull.headSha, github.artifact(pull).headSha]);
  });
});

describe('the verdict is the roll-up of all check runs and commit statuses', () => {
  test('one suite is never the verdict', async () => {
    const { pull, heard } = await watchedPull();
    github.runChecks(pull, [{ name: 'scan', status: 'in_progress' }], { app: 'scanner' });
    await deliver(github.setStatus(pull, { context: 'cd', state: 'pending' }));
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    await deliver(github.updateCheck(pull, { name: 'scan' }));
    expect(await heard()).toEqual([]);
    await deliver(github.setStatus(pull, { context: 'cd', state: 'success' }));
    expect(await heard()).toEqual(['checks success']);
  });

  test('a failure is told at once, and again only when the failing runs change', async () => {
    const { pull, heard } = await watchedPull();
    github.runChecks(pull, [{ name: 'scan', status: 'queued' }], { app: 'scanner' });
    await deliver(github.runChecks(pull, [failing('test')]));
    await deliver(github.updateCheck(pull, { name: 'scan' }));
    expect(await heard()).toEqual(['checks failure test']);
    await deliver(github.runChecks(pull, [failing('test')], { sameSuite: true }));
    expect(await heard()).toEqual(['checks failure test']);
  });

  test('the combined status says pending when there are no statuses, and is not believed', async () => {
    const { pull, heard, verdict } = await watchedPull();
    expect(await verdict()).toBe('none');
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    expect(await heard()).toEqual(['checks success']);
  });

  test('both lists are paginated', async () => {
    const { pull, news } = await watchedPull();
    const names = Array.from({ length: 101 }, (_, n) => `job ${n}`);
    for (const context of names) github.setStatus(pull, { context, state: 'success' });
    await deliver(github.runChecks(pull, names.map(failing)));
    expect((await news()).map(({ checks }) => checks?.checks.length)).toEqual([202]);
  });

  test('an old failure that survives beside its passing re-run does not count', async () => {
    const { pull, heard } = await watchedPull();
    await deliver(github.runChecks(pull, [failing('test')]));
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    expect(await heard()).toEqual(['checks failure test', 'checks success']);
  });

  test.each([{ workflow: 'Nightly' }, { app: 'other-ci' }])(
    'a same-named job of %j hides no failure',
    async (other) => {
      const { pull, verdict } = await watchedPull();
      github.runChecks(pull, [failing('test')]);
      await deliver(github.runChecks(pull, [{ name: 'test' }], other));
      expect(await verdict()).toBe('failure');
    },
  );

  test('an App that may not read Actions still gets a verdict', async () => {
    const { pull, verdict } = await watchedPull();
    github.setAppPermissions({ actions: undefined });
    onTestFinished(() => github.setAppPermissions({ actions: 'read' }));
    github.runChecks(pull, [failing('test')]);
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    expect(await verdict()).toBe('success');
  });

  test.each([
    ['success', ['success']],
    ['none', ['neutral', 'skipped']],
    ['failure', ['failure', 'timed_out', 'action_required', 'startup_failure']],
    ['pending', ['cancelled', 'stale', 'a_new_word']],
  ])('it is %s for each of the conclusions %j', async (expected, conclusions) => {
    const { pull, verdict } = await watchedPull();
    for (const conclusion of conclusions as Conclusion[]) {
      await deliver(github.runChecks(pull, [{ name: 'test', conclusion }]));
      expect([conclusion, await verdict()]).toEqual([conclusion, expected]);
    }
  });

  test('whatever is not completed is pending, and a status of error fails', async () => {
    const { pull, verdict } = await watchedPull();
    for (const status of ['queued', 'in_progress', 'waiting', 'requested', 'pending'] as const) {
      github.runChecks(pull, [{ name: 'test', status }]);
      await deliver(github.setStatus(pull, { context: 'cd', state: 'success' }));
      expect([status, await verdict()]).toEqual([status, 'pending']);
    }
    await deliver(github.setStatus(pull, { context: 'cd', state: 'error' }));
    expect(await verdict()).toBe('failure');
  });
});

describe('what did not run does not pass', () => {
  const skipped = (name: string) => ({ name, conclusion: 'skipped' as const });

  test('a commit whose jobs are all skipped has no verdict, and later sweeps need not read it', async () => {
    const { pull, heard, verdict } = await watchedPull();
    await deliver(github.runChecks(pull, [skipped('test'), skipped('lint')]));
    await sweep();
    expect([await heard(), await verdict(), await requestsOf(sweep)]).toEqual([[], 'none', ['/graphql']]);
  });

  test('skipped jobs do not hold back a pass, and are not counted in it', async () => {
    const { pull, news } = await watchedPull();
    await deliver(github.runChecks(pull, [{ name: 'test' }, skipped('deploy'), skipped('notify')]));
    expect((await news()).map(renderNotification)).toEqual([
      expect.stringContaining('(1 passed, and 2 skipped or neutral)'),
    ]);
  });

  test('a later run of a workflow that skips every job hides no failure', async () => {
    const { pull, heard } = await watchedPull();
    github.runChecks(pull, [{ name: 'lint' }], { workflow: 'Lint' });
    await deliver(github.runChecks(pull, [failing('test')]));
    await deliver(github.runChecks(pull, [skipped('test')]));
    expect(await heard()).toEqual(['checks failure test']);
  });

  test('a job that runs only after a failure is cleared by the run that passes and skips it', async () => {
    const { pull, verdict } = await watchedPull();
    github.runChecks(pull, [failing('test'), failing('gate')]);
    await deliver(github.runChecks(pull, [{ name: 'test' }, skipped('gate')]));
    expect(await verdict()).toBe('success');
  });

  test('a workflow that could not start fails the commit, until it runs again', async () => {
    const { pull, heard } = await watchedPull();
    github.runChecks(pull, [{ name: 'lint' }], { workflow: 'Lint' });
    await deliver(github.endWithoutJobs(pull, 'startup_failure'));
    await deliver(github.runChecks(pull, [{ name: 'test' }]));
    expect(await heard()).toEqual(['checks failure CI', 'checks success']);
  });

  test('a workflow whose jobs have yet to appear, or that waits for approval, holds back a pass', async () => {
    const { pull, heard } = await watchedPull();
    github.runChecks(pull, []);
    github.endWithoutJobs(pull, 'action_required', { workflow: 'Docs' });
    await deliver(github.runChecks(pull, [{ name: 'lint' }], { workflow: 'Lint' }));
    await deliver(github.runChecks(pull, [{ name: 'test' }], { sameSuite: true, workflow: 'CI' }));
    expect(await heard()).toEqual([]);
    await deliver(github.runChecks(pull, [{ name: 'docs' }], { sameSuite: true, workflow: 'Docs' }));
    expect(await heard()).toEqual(['checks success']);
  });
});
