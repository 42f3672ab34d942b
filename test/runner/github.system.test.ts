import getPort from 'get-port';
import { expect, test } from 'vitest';
import { installSandboxPrograms } from '../support/apt.js';
import { hostedRemote } from '../support/gateway-scene.js';
import { commit, git } from '../support/git.js';
import { eventually } from '../support/runner-scenes.js';
import { sandboxScene } from '../support/sandbox-scene.js';
import { threadScenes, withTriggers } from '../support/thread-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

await installSandboxPrograms();
const doorsill = await idleDeployment({ ...withTriggers, DOORSILL_PORT: String(await getPort({ host: '127.0.0.1' })) });
const { github, temporal } = doorsill;
github.setAppPermissions({ contents: 'write' });
let server = await doorsill.start();
await doorsill.addAgent('supervisor');
const { deliver, said, allTold } = threadScenes(doorsill);

const asking = (script: string) => `@doorsill run this\nscript: ${Buffer.from(script).toString('base64')}`;

/** A person has a branch checked out in their clone, and a pull request from it. */
async function scene(fields = {}) {
  const base = await sandboxScene(doorsill);
  const shop = hostedRemote(doorsill, base.directory);
  await doorsill.admin.setRoute({ kind: 'repository', name: shop.name, to: base.agent.handle });
  git(shop.person, 'checkout', '-b', 'feature/faster');
  const sha = commit(shop.person, 'Theirs', { 'b.txt': 'Theirs\n' });
  git(shop.person, 'push', 'origin', fields.fork ? 'HEAD:refs/pull/1/head' : 'HEAD');
  const pull = github.openPullRequest(shop.name, { branch: 'feature/faster', sha, ...fields }).pullRequest;
  async function ask(script: string): Promise<string> {
    const before = said(pull).length;
    await deliver(github.comment(pull, asking(script)));
    return eventually(() => said(pull)[before]);
  }
  return {
    ...base,
    shop,
    pull,
    sha,
    ask,
    log: () => git(shop.origin, 'log', '--format=%s', 'feature/faster').split('\n'),
  };
}

test("a mention on a person's pull request ends with a commit on their branch and one answer, under repeats, a lost webhook and kill -9", async () => {
  const { runWith, shop, pull, log, agent } = await scene();
  await runWith({ sandbox: true, repos: { [shop.name]: {} } });
  await server.stop('SIGKILL');
  const [mention] = github.comment(
    pull,
    asking('git commit -q --allow-empty -m Mended && git push -q && echo Pushed.'),
  );
  expect(await github.deliver(mention)).toMatchObject({ status: 0 });

  // The sweep at boot finds it. The server dies again as GitHub takes the answer, before it can know that.
  const killed = new Promise((resolve) =>
    github.events.on('webhooks', function hear(webhooks) {
      if (!webhooks.some(({ event }) => event === 'issue_comment')) return;
      github.events.off('webhooks', hear);
      resolve(server.stop('SIGKILL'));
    }),
  );
  server = await doorsill.start();
  await killed;
  server = await doorsill.start();
  await deliver(mention, { ...mention, deliveryId: 'sent-again' });
  const [topic] = await agent.listTopics();
  await allTold(topic.id);

  expect([said(pull), log()]).toEqual([['Pushed.'], ['Mended', 'Theirs', 'First']]);
  expect(await temporal.workflow.getHandle(mention.deliveryId).describe()).toHaveProperty('parentExecution');
  expect(git(shop.origin, 'for-each-ref', 'refs/doorsill', 'refs/heads/doorsill')).toBe('');
});

test("promise 7: the gateway lets no push rewrite a person's commits, or reach their branch after it is closed", async () => {
  const { runWith, shop, pull, ask, log } = await scene();
  await runWith({ repos: { [shop.name]: {} } });
  expect(await ask('git commit -q --amend -m Rewritten; git push --force 2>&1; git reset -q --hard @{u}')).toContain(
    'only add commits',
  );
  commit(shop.person, 'More of theirs');
  git(shop.person, 'push', 'origin', 'HEAD');
  expect(await ask('git log -1 --format=%s')).toBe('More of theirs');

  github.closeArtifact(pull);
  expect(
    await ask(
      'git branch --show-current; git commit -q --allow-empty -m Late; git push -f origin HEAD:feature/faster 2>&1',
    ),
  ).toMatch(/^doorsill\/[^]*not one of the topic's branches/);
  expect(log()).toEqual(['More of theirs', 'Theirs', 'First']);
});

test("with its own credentials a runner adds to the branch, and leaves the person's checkout of it alone", async () => {
  const { runWith, shop, ask, log } = await scene();
  const unpushed = commit(shop.person, 'Not yet pushed');
  await runWith({ repos: { [shop.name]: { path: shop.person } } });
  expect(await ask('git commit -q --allow-empty -m Mended && git push -q origin HEAD && echo $DOORSILL_BRANCH')).toBe(
    'feature/faster',
  );
  expect([log(), git(shop.person, 'rev-parse', 'HEAD')]).toEqual([['Mended', 'Theirs', 'First'], unpushed]);
});

test.each([
  ['with no sandbox, and runs no set-up', false],
  ['in the sandbox', true],
])("a fork's pull request is read and answered, never pushed to, %s", async (_name, sandbox) => {
  const { runWith, shop, ask, sha, pull } = await scene({ fork: true });
  await runWith({ sandbox, repos: { [shop.name]: { setup: 'touch was-set-up' } } });
  const refs = shop.refs();
  const answer = await ask(`git show ${sha}:b.txt; ls; git commit -q --allow-empty -m No; git push origin HEAD 2>&1`);
  expect(answer).toMatch(sandbox ? /^Theirs\na.txt\nwas-set-up\n/ : /^Theirs\na.txt\n(?!was)/);
  expect([answer.includes('may only read pull request #1'), shop.refs()]).toEqual([true, refs]);
  github.closeArtifact(pull);
  expect((await ask('ls')).includes('was-set-up')).toBe(sandbox);
});

test("two of the agent's pull requests touch one line. One merges, and the other is mended with no sweep", async () => {
  const { runWith, directory, save, start } = await sandboxScene(doorsill);
  const shop = hostedRemote(doorsill, directory);
  const agent = save(
    'agent.sh',
    `if grep -q 'has a merge conflict'; then git merge -q origin/main >&2; echo Both >a.txt; git commit -qam Mended
     elif [ "$(cat a.txt)" = First ]; then echo "$DOORSILL_TOPIC_NAME" >a.txt; git commit -qam Changed; else exit; fi
     git push -q origin HEAD
     curl -fsS -o /dev/null "$DOORSILL_URL/api/v1/tools/create_pull_request" -H "Authorization: Bearer $DOORSILL_TOKEN" \\
       -H "Doorsill-Topic: $DOORSILL_TOPIC_ID" --json '{"title": "Change"}'`,
  );
  await runWith({ exec: `sh ${agent}`, repos: { [shop.name]: {} } });
  await Promise.all([start('Go.'), start('Go.')]);
  const [first, second] = await eventually(() => github.artifacts(shop.name)[1] && github.artifacts(shop.name));
  await expect
    .poll(async () => (await doorsill.admin.listPullRequests()).filter(({ name }) => name.startsWith(shop.name)))
    .toHaveLength(2);
  const sweeps = (await doorsill.admin.listSweeps()).length;

  git(shop.origin, 'update-ref', 'refs/heads/main', first.headSha);
  await deliver(github.merge(first));
  await expect.poll(() => git(shop.origin, 'show', `${second.branch}:a.txt`)).toBe('Both');
  expect(git(shop.origin, 'merge-base', 'main', second.branch)).toBe(first.headSha);
  expect(await doorsill.admin.listSweeps()).toHaveLength(sweeps);
});
