import { expect, test } from 'vitest';
import type { ReadRequest } from '../../src/providers/forge-event.js';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import { forgeLane } from '../support/forge-lane.js';
import { type AnyWebhook, failing } from '../support/forge-subjects.js';

const {
  github,
  db,
  newPull,
  watch,
  apply: applyOrStandBy,
  read,
  deliver,
  duringNextRead,
  requestsOf,
} = await forgeLane();

const apply = async (webhook: AnyWebhook) => (await applyOrStandBy(webhook)).filter(({ isStandby }) => !isStandby);

const status = (pull: ArtifactView, context: string, state: 'pending' | 'success' | 'failure' = 'success') =>
  github.setStatus(pull, { context, state })[0]!;

async function applyAll(webhooks: AnyWebhook[]): Promise<ReadRequest[]> {
  const reads = [];
  for (const webhook of webhooks) reads.push(...(await apply(webhook)));
  return reads;
}

test('600 statuses over a minute cost under 100 requests, and the last one decides the verdict', async () => {
  const pull = newPull();
  const { now } = await watch(pull);
  let due: ReadRequest[] = [];
  /** Each read is made as soon as its wait allows, which is the most that can be made. */
  async function pass(ms: number): Promise<void> {
    await db.query(`UPDATE shared_reads SET paid_until = paid_until - $1 * interval '1 millisecond'`, [ms]);
    due = due.map((one) => ({ ...one, waitMs: one.waitMs! - ms }));
    if (due[0] && due[0].waitMs! <= 0) due = [(await read(due[0])).next ?? []].flat();
  }

  const requests = await requestsOf(async () => {
    for (let index = 0; index < 600; index++) {
      due.push(...(await apply(status(pull, `job-${index}`, index === 599 ? 'failure' : 'success'))));
      expect(due.length).toBeLessThan(2);
      await pass(100);
    }
    while (due.length > 0) await pass(1000);
  });

  expect(requests.length).toBeLessThan(100);
  const { checks } = (await now()).current;
  expect([checks?.state, checks?.checks.length]).toEqual(['failure', 600]);
});

test('failed runs, suites, statuses and pushes to a pull request share one read', async () => {
  const pull = newPull();
  const { now } = await watch(pull);
  const webhooks = Array.from({ length: 10 }, (_, index) => {
    const pushed = github.push(pull);
    const head = github.artifact(pull);
    return [...pushed, ...github.runChecks(head, [failing(`test-${index}`)]), status(head, 'cd')];
  }).flat();

  const [only, ...others] = await applyAll(webhooks);
  expect(others).toEqual([]);
  expect(await read(only!)).toMatchObject({ lagging: false, next: undefined });
  expect((await now()).current.checks?.checks.map(({ name }) => name)).toEqual(['cd', 'test-9']);
});

test('reviews and comments cost no request, and webhooks that cannot be trusted share one read', async () => {
  const pull = newPull();
  const { heard } = await watch(pull);
  const said = [...github.review(pull, { verdict: 'approved', body: 'Good.' }), ...github.comment(pull, 'Hello.')];
  expect(await requestsOf(() => deliver(said))).toEqual([]);

  const labelled = ['a', 'b', 'c'].flatMap((name) => github.label(pull, name));
  for (const { body } of labelled) body.pull_request.labels = [];
  const [only, ...others] = await applyAll(labelled);
  expect(others).toEqual([]);
  await read(only!);
  expect((await heard()).at(-1)).toBe('update labels=a,b,c');
});

test('a status that comes during a read is left to that reader, which reads once more', async () => {
  const pull = newPull();
  const { heard } = await watch(pull);
  duringNextRead('readChecks', async () => expect(await apply(status(pull, 'cd', 'failure'))).toEqual([]));
  await deliver(status(pull, 'ci'));
  expect(await heard()).toEqual(['checks success', 'checks failure cd']);
});

test("the reader waits for a lagging API on behalf of another event's suite", async () => {
  const pull = newPull();
  await watch(pull);
  const [only] = await apply(status(pull, 'cd'));
  const suite = github.runChecks(pull, [{ name: 'test' }]).filter(({ event }) => event === 'check_suite');
  const id = String(suite[0]!.body.check_suite.id);
  expect(await applyAll(suite)).toEqual([]);
  duringNextRead('readChecks', async () => undefined, { unfinishedSuiteIds: [id] });

  const { lagging, next } = await read(only!);
  expect([lagging, next?.finishedSuiteIds]).toEqual([true, [id]]);
  expect(await read(next!)).toMatchObject({ lagging: false, next: undefined });
});

test('a reader keeps its claim when its step is repeated or the provider is away, and loses it if it never reads', async () => {
  const pull = newPull();
  await watch(pull);
  const first = status(pull, 'a');
  const [claimed] = await apply(first);
  expect(await apply(first)).toHaveLength(1);
  github.fail({ kind: 'unavailable' });
  await expect(read(claimed!)).rejects.toThrow(/502/);
  expect(await apply(status(pull, 'b'))).toEqual([]);

  await db.query(`UPDATE shared_reads SET claimed_until = claimed_until - interval '2 minutes'`);
  expect(await apply(status(pull, 'c'))).toHaveLength(1);
  expect(await requestsOf(() => read(claimed!))).toEqual([]);
});

test('one delivery stands by until the read is made, and makes it if the reader has gone', async () => {
  const pull = newPull();
  const { heard } = await watch(pull);
  const [claimed] = await apply(status(pull, 'a'));
  const [relieved] = await applyOrStandBy(status(pull, 'b'));
  await read(claimed!);
  expect(await requestsOf(async () => expect((await read(relieved!)).next).toBeUndefined())).toEqual([]);

  expect(await apply(status(pull, 'gone'))).toHaveLength(1);
  const [standby] = await applyOrStandBy(status(pull, 'c'));
  expect(await applyOrStandBy(status(pull, 'd', 'failure'))).toEqual([]);
  expect(await requestsOf(async () => expect((await read(standby!)).next).toEqual(standby))).toEqual([]);
  await db.query(`UPDATE shared_reads SET claimed_until = claimed_until - interval '3 minutes'`);
  expect((await read(standby!)).next).toBeUndefined();
  expect(await heard()).toEqual(['checks success', 'checks failure d']);
});
