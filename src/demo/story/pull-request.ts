import type { ArtifactView } from '../../stand-ins/github/stand-in.js';
import { lines } from '../lines.js';
import { activitySince, describeCommit, findToolCall, hasHeardChecksPass, type Story, textOf } from './sights.js';

export async function openPullRequest(story: Story): Promise<ArtifactView> {
  const { narrator, github, repository, manager, topicId } = story;
  narrator.chapter('It opens a pull request');
  await narrator.sees(
    "It commits in the topic's own git worktree, and pushes.",
    async () =>
      (await repository.git('branch', '--list', 'doorsill/*', '--format=%(objectname:short) on %(refname:short)')) ||
      undefined,
    String,
  );
  const pull = await narrator.sees(
    "It opens the pull request with one of Doorsill's MCP tools.",
    () => github.artifacts(repository.name)[0],
    ({ repo, number, title }) => `${repo}#${number}: ${title}`,
  );
  await narrator.sees('That subscribes it to all that happens there, and Linear gets the link.', async () => {
    const isLinked = story.linear.session(story.sessionId).externalUrls.some(({ url }) => url === pull.url);
    const subscriptions = await manager.listSubscriptions();
    return isLinked && subscriptions.some((one) => one.number === pull.number && one.topicId === topicId);
  });
  return pull;
}

export async function failCheck(story: Story): Promise<void> {
  const { narrator, ciRuns } = story;
  narrator.chapter('CI fails');
  await narrator.sees("CI runs the project's tests, and one fails.", () => ciRuns[0]?.passed === false);
  await narrator.sees(
    "The agent hears of it, and reads the check's log.",
    async () => /AssertionError.*?: (.*?)\\n/.exec((await findToolCall(story, 'read_check_log'))?.output ?? '')?.[1],
    (failure) => failure.replaceAll('\\"', '"'),
  );
  await seePassing(story, 1, 'It pushes a fix, and hears that CI passes.');
}

export async function loseReview(story: Story, pull: ArtifactView): Promise<void> {
  const { narrator, github, admin, manager } = story;
  const knownReviews = async (): Promise<number | undefined> =>
    (await manager.listSubscriptions())[0]?.current.reviews?.length;
  narrator.chapter('A webhook is lost');
  const comments = [{ path: 'src/slug.js', line: 3, body: lines.reviewComment }];
  github.review(pull, { verdict: 'changes_requested', body: lines.review, comments });
  narrator.did("On GitHub, Bob requests changes. The review's webhooks are never delivered.", lines.reviewComment);
  await narrator.sees('Doorsill knows of no review.', async () => (await knownReviews()) === 0);

  narrator.did('Reconcile runs every 30 minutes. An admin runs it now.');
  await narrator.sees(
    'It finds the review.',
    async () => {
      const sweep = await admin.reconcile();
      return Boolean(await knownReviews()) && sweep;
    },
    ({ targets, diffs, requests }) => `Checked: ${targets}. Changed: ${diffs}. Requests: ${requests}.`,
  );
  await narrator.sees(
    "The agent answers in the review's thread, under its own name.",
    () => github.artifact(pull).inlineComments.find(({ inReplyTo, body }) => inReplyTo && body.includes('storefront')),
    ({ body }) =>
      body
        .replace(/<!--.*?-->/g, '')
        .trim()
        .replace(/\n+/g, ' '),
  );
  await seePassing(story, 2, 'Its change is pushed, and CI passes again.');
}

export async function merge(story: Story, pull: ArtifactView): Promise<void> {
  const { narrator } = story;
  narrator.chapter('A person merges');
  await mergeAsBob(story, pull);
  narrator.did('Bob merges the pull request.');
  await narrator.sees(
    'Linear is told.',
    () => activitySince(story, 'action', 'Merged') ?? activitySince(story, 'response', 'Merged'),
    textOf,
  );
  await narrator.sees(
    'The agent hears of it, and finishes.',
    async () => {
      const messages = await story.admin.listMessages(story.topicId);
      return messages.find(({ author, text }) => author === 'storefront' && text.includes('is merged'));
    },
    ({ text }) => text,
  );
}

export async function mergeAsBob({ github, repository, fromGitHub }: Story, pull: ArtifactView): Promise<void> {
  await repository.merge(String(pull.branch));
  await fromGitHub(github.merge(pull, { by: 'bob' }));
}

async function seePassing(story: Story, run: number, claim: string): Promise<void> {
  await story.narrator.sees(
    claim,
    async () => {
      const sha = story.ciRuns[run]?.sha;
      return sha !== undefined && (await hasHeardChecksPass(story, sha)) && describeCommit(story, sha);
    },
    String,
  );
}
