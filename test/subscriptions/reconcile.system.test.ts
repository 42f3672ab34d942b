import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { addRecovered } from '../../src/subscriptions/sweeps.js';
import { forgeScenes, gists, quietDeployment } from '../support/forge-scenes.js';
import { allIn, requestFor } from '../support/forge-subjects.js';
import { nextTurn, turnScenes } from '../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, linear, db, temporal, admin } = doorsill;
const { newRepo, newPull, newIssue, watch, deliver, finishNext } = forgeScenes(doorsill);
const { outcomeOf } = turnScenes(doorsill);
const schedule = temporal.schedule.getHandle('doorsill-reconcile');
const sweepsEnded = async () => (await admin.listSweeps()).filter(({ endedAt }) => endedAt !== null).length;

// A request that was repeated while it waited can leave one more sweep behind.
beforeEach(() => vi.waitUntil(isIdle, { timeout: 60_000 }));

async function isIdle(): Promise<boolean> {
  const { info, raw } = await schedule.describe();
  return info.runningActions.length === 0 && Number(raw.info?.bufferSize ?? 0) === 0;
}

describe('promise 4: what a webhook never brought, the next reconcile brings', () => {
  test('to agents that are waiting, with its counts, and the sweep after it notifies nobody', async () => {
    const [pull, issue, repo] = [newPull(), linear.createIssue(), newRepo()];
    const watchers = [await watch(pull), await watch(issue), await watch(allIn(repo, 'issue'))];
    const waiting = watchers.map(({ agent }) => finishNext(agent));
    github.merge(pull);
    linear.comment(issue, 'Lost.');
    newIssue(repo);

    expect(await admin.reconcile()).toMatchObject({ targets: 3, diffs: 3, failures: 0, endedAt: expect.any(String) });
    expect((await Promise.all(waiting)).map(gists)).toEqual([['state merged'], ['comment Lost.'], ['opened 1']]);
    // One request for each target, one for GitHub's deliveries, and one each for Linear's sessions, prompts, delegations and un-delegations.
    expect(await admin.reconcile()).toMatchObject({ targets: 3, requests: 8, notModified: 1, diffs: 0 });
    for (const { agent, workflow, delivered, revision } of watchers) {
      await workflow.result();
      expect([await agent.takeTurn(), await delivered()]).toEqual([undefined, await revision()]);
    }
    expect(await doorsill.metric('doorsill_sweep_work_total', { count: 'diffs' })).toBe(3);
  });

  test('and a call during a sweep waits for another, which does not overlap it', async () => {
    const issue = newIssue();
    const { agent } = await watch(issue);
    github.fail({ kind: 'hang', route: 'graphql', times: 1 });
    const running = await admin.beginSweep();
    await expect.poll(() => github.requests.at(-1)).toMatchObject({ path: '/graphql', status: 0 });
    const asked = admin.reconcile();
    await expect.poll(async () => Number((await schedule.describe()).raw.info?.bufferSize)).toBe(1);
    github.comment(issue, 'Lost.');
    github.heal();

    const next = await asked;
    const before = (await admin.listSweeps()).find(({ id }) => id === running.id)!;
    expect(Date.parse(next.startedAt)).toBeGreaterThanOrEqual(Date.parse(before.endedAt!));
    expect(gists(await nextTurn(agent))).toEqual(['comment Lost.']);
  });

  test('and it revives the terminated workflows of a subscription and of a turn, before it reads anything', async () => {
    const issue = newIssue();
    const { agent, workflow } = await watch(issue);
    await deliver(github.comment(issue, 'Hello.'));
    const turn = await nextTurn(agent);
    await Promise.all([workflow.terminate(), temporal.workflow.getHandle(`turn/${turn.id}`).terminate()]);
    await db.query('UPDATE turns SET lease_expires_at = now() WHERE id = $1', [turn.id]);

    github.fail({ kind: 'hang', route: 'graphql', times: 1 });
    const sweep = admin.reconcile();
    await expect.poll(() => github.requests.at(-1)).toMatchObject({ path: '/graphql', status: 0 });
    expect([(await workflow.describe()).status.name, await outcomeOf(turn)]).toEqual(['RUNNING', 'expired']);
    github.heal();
    await sweep;
  });
});

test('only an admin may ask for a sweep', async () => {
  await expect((await doorsill.addAgent()).reconcile()).rejects.toMatchObject({ status: 403 });
});

describe('doorsill reconcile', () => {
  async function reconcile(...flags: string[]) {
    const program = doorsill.run(['reconcile', ...flags], { DOORSILL_URL: doorsill.url });
    return { code: await program.exited, stdout: program.stdout, stderr: program.stderr };
  }

  test('shows its progress, and then what it found', async () => {
    const issue = newIssue();
    await watch(issue);
    github.comment(issue, 'Lost.');
    github.fail({ kind: 'hang', route: 'graphql', times: 1 });
    const ran = reconcile();
    await expect.poll(() => doorsill.programs.at(-1)!.stderr).toMatch(/Checked \d+ of \d+/);
    github.heal();
    expect(await ran).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Checked \d+ targets.* 1 had changes/) });
    expect((await ran).stdout).toContain(`${issue.repo}#${issue.number}. Missed: comment.`);
  });

  test('fails, and says why, when a rate limit cuts the sweep short', async () => {
    await watch(newIssue());
    github.fail({ kind: 'rate-limit' });
    onTestFinished(github.heal);
    const { code, stdout, stderr } = await reconcile('--json');
    expect([code, stderr]).toEqual([1, expect.stringContaining('rate-limiting')]);
    expect(stderr).toMatch(/Incomplete: \d+ of \d+ not checked/);
    expect(JSON.parse(stdout)).toHaveProperty('cutShort.github/acme');
  });
});

describe('at boot', () => {
  test('the Schedule is created, a later boot updates it, and each begins a sweep', async () => {
    const minutes = async () => (await schedule.describe()).spec.intervals?.map(({ every }) => every / 60_000);
    expect(await minutes()).toEqual([10_080]);
    await schedule.pause('By an operator.');
    const before = await sweepsEnded();
    const worker = await doorsill.start('worker', { DOORSILL_RECONCILE_MINUTES: undefined });

    await expect.poll(minutes).toEqual([30]);
    await expect.poll(sweepsEnded).toBeGreaterThan(before);
    expect((await schedule.describe()).state.paused).toBe(true);
    await worker.stop();
  });

  test('a key that is not PEM stops the process, with the fix', async () => {
    const program = doorsill.run(['serve'], { GITHUB_APP_PRIVATE_KEY: `"${github.credentials.privateKey}"` });
    expect([await program.exited, program.stderr]).toEqual([
      1,
      expect.stringMatching(/^GITHUB_APP_PRIVATE_KEY .*Paste/),
    ]);
  });

  test('with no App there is a warning of the subscriptions, new ones are refused, and webhooks get 503', async () => {
    const issue = newIssue();
    const { agent } = await watch(issue);
    const noApp = { GITHUB_APP_ID: undefined, GITHUB_APP_PRIVATE_KEY: undefined, GITHUB_WEBHOOK_SECRET: undefined };
    const server = doorsill.run(['serve'], noApp);
    const url = String((await server.logged('Doorsill is ready')).url);

    expect(server.output).toContain('subscriptions on github, but its app is not configured');
    await expect(new DoorsillClient(url, agent.token).subscribe(requestFor(issue))).rejects.toThrow(/GITHUB_APP_ID/);
    const signed = github.sign(github.comment(issue, 'Hello.')[0]!);
    expect((await fetch(`${url}/webhooks/github`, { method: 'POST', ...signed })).status).toBe(503);
  });
});

test('what a run has recovered counts once, though its last step is done again', async () => {
  const { id, recovered, healed } = await admin.reconcile();
  const counted = [];
  for (const runId of ['first', 'first', 'second']) counted.push(await addRecovered(db, id, runId, 2, [runId]));
  expect(counted).toEqual([true, false, true]);
  const sweep = (await admin.listSweeps()).find((one) => one.id === id);
  expect(sweep!.recovered).toBe(recovered + 4);
  expect(sweep!.healed.slice(healed.length).map(({ subject }) => subject)).toEqual(['first', 'second']);
});
