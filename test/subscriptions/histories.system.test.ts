import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import type { Issue } from '../../src/stand-ins/linear/stand-in.js';
import type { Notification } from '../../src/subscriptions/notification.js';
import { forgeLane } from '../support/forge-lane.js';
import { type AnyWebhook, failing, inline, type Subject } from '../support/forge-subjects.js';

const { github, linear, newPull, newIssue, watch, deliver, sweep, reset } = await forgeLane();
const seed = 7420;

/** `n` is 0, 1 or 2, so that values come back. An action that the artifact does not allow now does nothing. */
type Actions<Artifact> = Record<string, (artifact: Artifact, n: number) => AnyWebhook | AnyWebhook[] | void>;

const onIssue: Actions<ArtifactView> = {
  comment: (issue, n) => github.comment(issue, `Comment ${n}`),
  retitle: (issue, n) => github.edit(issue, { title: `Title ${n}` }),
  describe: (issue, n) => github.edit(issue, { body: `Body\n${n % 2}`, webEditor: n === 2 }),
  relabel: (issue, n) =>
    issue.labels.includes(`l${n % 2}`)
      ? github.unlabel(issue, `l${n % 2}`, { wrongPayload: n === 2 })
      : github.label(issue, `l${n % 2}`),
  closeOrReopen: (issue, n) => {
    if (issue.state === 'closed') return github.reopen(issue);
    return issue.state === 'open' ? github.closeArtifact(issue, { wrongPayload: n === 2 }) : [];
  },
};

const verdicts = ['approved', 'changes_requested', 'commented'] as const;
const onPull: Actions<ArtifactView> = {
  ...onIssue,
  review: (pull, n) => github.review(pull, { verdict: verdicts[n], body: 'Seen.', comments: [inline('Why?')] }),
  draftOrSubmit: (pull, n) =>
    pull.reviews.some(({ state }) => state === 'pending')
      ? github.submitReview(pull, { by: 'pat', verdict: verdicts[n] })
      : github.review(pull, { by: 'pat', verdict: 'pending', body: 'Drafted.', comments: [inline('Drafted.')] }),
  reply: (pull) => (pull.inlineComments.some(({ author }) => author === 'bob') ? github.replyInline(pull, 'So.') : []),
  dismiss: (pull) => (pull.reviews.some(({ state }) => state === 'approved') ? github.dismissReview(pull) : []),
  push: (pull, n) => (pull.state === 'open' ? github.push(pull, { sha: `${n}`.repeat(40) }) : []),
  toggleDraft: (pull) => (pull.draft ? github.ready(pull) : github.draft(pull)),
  check: (pull, n) =>
    github.runChecks(pull, [[failing('ci'), { name: 'ci' }, { name: 'ci', status: 'queued' as const }][n]!]),
  status: (pull, n) => github.setStatus(pull, { context: 'cd', state: (['error', 'success', 'pending'] as const)[n]! }),
  conflict: (pull, n) => github.setMergeable(pull, n === 0),
  merge: (pull, n) => (pull.state === 'open' && n === 0 ? github.merge(pull) : []),
};

const onLinear: Actions<Issue> = {
  comment: (issue, n) => linear.comment(issue, `Comment ${n}`),
  reply: (issue) => linear.comment(issue, 'From the app.', { asApp: true }),
  retitle: (issue, n) => linear.updateIssue(issue, { title: `Title ${n}` }),
  describe: (issue, n) => linear.updateIssue(issue, { description: n === 0 ? null : `Body ${n}` }),
  relabel: (issue, n) => linear.updateIssue(issue, { labels: ['bug', 'ui'].slice(n) }),
  progress: (issue, n) => linear.updateIssue(issue, { state: ['Todo', 'In Progress', 'Done'][n] }),
  move: (issue, n) => linear.updateIssue(issue, { teamKey: n === 0 ? 'ENG' : 'OPS' }),
  reorder: (issue, n) => linear.updateIssue(issue, { sortOrder: n }),
  remove: (issue, n) => (n === 0 && !issue.trashed ? linear.removeIssue(issue) : []),
};

const steps = (actions: string[], size: { minLength?: number; maxLength: number }) =>
  fc.array(
    fc.record({
      action: fc.constantFrom(...actions),
      n: fc.nat(2),
      inSameSecond: fc.boolean(),
      // For each of its webhooks, how many steps late each copy comes. With no copy it is lost.
      lateness: fc.array(fc.array(fc.nat(6), { maxLength: 2 }), { minLength: 2, maxLength: 2 }),
      thenSweep: fc.nat(4).map((roll) => roll === 4),
    }),
    { ...size, size: 'max' },
  );

interface Stage<Artifact> {
  create(): Artifact;
  now(artifact: Artifact): Artifact;
  /** Each comment and review that the provider shows, as `saidIn` words them. */
  said(artifact: Artifact): string[];
}

const saidIn = (news: Notification[]) =>
  news.flatMap(({ comment, state }) => (comment ? `${comment.id.replace('inline/', '')} ${state ?? 'comment'}` : []));

function everyHistory<Artifact extends Subject>(actions: Actions<Artifact>, stage: Stage<Artifact>) {
  const names = Object.keys(actions);
  return fc.asyncProperty(steps(names, { maxLength: 3 }), steps(names, { maxLength: 20 }), async (earlier, later) => {
    await reset();
    const artifact = stage.create();
    const due: AnyWebhook[][] = [];
    async function play(history: typeof later): Promise<void> {
      for (const { action, n, inSameSecond, lateness, thenSweep } of history) {
        github.clock[inSameSecond ? 'hold' : 'release']();
        for (const [index, webhook] of [actions[action]!(stage.now(artifact), n) ?? []].flat().entries()) {
          for (const late of lateness[index] ?? []) (due[late] ??= []).unshift(webhook);
        }
        await deliver(due.shift() ?? []);
        if (thenSweep) await sweep();
      }
    }

    await play(earlier);
    const old = stage.said(artifact);
    const watcher = await watch(stage.now(artifact));
    await play(later);
    await deliver(due.flat());
    expect(await sweep()).toMatchObject({ failures: 0 });

    const heard = saidIn(await watcher.news());
    const shown = stage.said(artifact);
    expect(heard).toEqual([...new Set(heard)]);
    // A verdict that was dismissed may or may not have been heard first.
    const lasting = heard.filter(
      (one) => one.endsWith('dismissed') || !shown.includes(one.replace(/ .*/, ' dismissed')),
    );
    expect(lasting.sort()).toEqual(shown.filter((one) => !old.includes(one)).sort());

    const { revision, current } = await watcher.now();
    await sweep();
    expect(await watcher.heard()).toEqual([]);
    await watcher.unsubscribe();
    const fresh = (await watch(stage.now(artifact))).first;
    expect({ revision, current }).toEqual({ revision: fresh.revision, current: fresh.current });
  });
}

function saidOnGitHub(artifact: ArtifactView): string[] {
  const { comments, reviews, inlineComments } = github.artifact(artifact);
  const published = reviews.filter(({ state }) => state !== 'pending');
  const annotations = inlineComments.filter(({ reviewId }) => published.some(({ id }) => id === reviewId));
  return [
    ...[...comments, ...annotations].map(({ id }) => `${id} comment`),
    ...published.filter(({ body }) => body !== '').map(({ id, state }) => `${id} ${state}`),
  ];
}

function saidOnLinear(issue: Issue): string[] {
  const comments = linear.commentWebhooks(issue).map(({ body }) => body.data as { id: string; userId: string });
  return comments.filter(({ userId }) => userId !== linear.appUserId).map(({ id }) => `${id} comment`);
}

describe('promises 2 and 4: whatever becomes of the webhooks, each comment and review is heard once, the snapshot ends as a fresh read, and one more sweep notifies nobody', () => {
  const onGitHub = { now: github.artifact, said: saidOnGitHub };
  test.each([
    ['a pull request', 30, everyHistory(onPull, { ...onGitHub, create: newPull })],
    ['a GitHub issue', 15, everyHistory(onIssue, { ...onGitHub, create: newIssue })],
    ['a Linear issue', 20, everyHistory(onLinear, { create: linear.createIssue, now: (it) => it, said: saidOnLinear })],
  ])('for any history of %s', async (_artifact, numRuns, property) => {
    await expect(fc.assert(property, { seed, numRuns })).resolves.toBeUndefined();
  });
});
