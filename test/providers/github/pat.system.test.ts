import { expect, test } from 'vitest';
import { githubSubjects } from '../../support/forge-subjects.js';
import { refusal } from '../../support/people.js';
import { idleDeployment } from '../../support/use-deployment.js';
import { on } from '../../support/write-scenes.js';

const noApp = { GITHUB_APP_ID: undefined, GITHUB_APP_PRIVATE_KEY: undefined, GITHUB_WEBHOOK_SECRET: undefined };
const doorsill = await idleDeployment();
const { github } = doorsill;
const program = await doorsill.start('start', { ...noApp, GITHUB_PAT: github.credentials.pat });
const { newRepo, newIssue } = githubSubjects(github);
const agent = await doorsill.addAgent();

test("with no App, an agent writes and reads as the token's owner, and is subscribed to nothing", async () => {
  const repo = newRepo({ installed: false });
  github.pushBranch(repo, 'fix');
  const made = await agent.useTool('create_pull_request', { repo, head: 'fix', title: 'Faster' });
  expect(made).toEqual({ url: expect.any(String), repo, kind: 'pull_request', number: 1 });
  await agent.useTool('create_comment', { repo: made.url, body: 'From the agent.' });
  github.comment({ repo, number: 1 }, 'From the owner.', { by: github.logins.pat });
  expect(await agent.useTool('read_artifact', { repo: made.url })).toMatchObject({
    author: github.logins.pat,
    conversation: [{ author: agent.handle, body: 'From the agent.' }, { author: github.logins.pat }],
  });
  expect(program.output).not.toContain(github.credentials.pat);
});

test('with one account, approving its own pull request is refused, with the verdict that is left', async () => {
  const { pullRequest } = github.openPullRequest(newRepo(), { by: github.logins.pat });
  const approval = agent.useTool('create_review', { ...on(pullRequest), verdict: 'approve' });
  await expect(approval).rejects.toMatchObject(refusal(400, /the verdict can only be "comment"/));
});

test('subscribing says that it needs an App', async () => {
  await expect(agent.useTool('subscribe', on(newIssue()))).rejects.toMatchObject(refusal(400, /GITHUB_APP_ID/));
});
