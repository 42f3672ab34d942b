import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installSandboxPrograms } from '../support/apt.js';
import { addSubmodule, hostedRemote, onlineGit } from '../support/gateway-scene.js';
import { commit, git } from '../support/git.js';
import { sandboxScene } from '../support/sandbox-scene.js';
import { sharedDeployment } from '../support/use-deployment.js';

await installSandboxPrograms();
const doorsill = await sharedDeployment();
const { github } = doorsill;
github.setAppPermissions({ contents: 'write' });
await doorsill.addAgent('supervisor');

test.each([
  ['in the sandbox', true],
  ['with no sandbox', false],
])(
  'a runner with only its token clones, with submodules and large files, and its agent pushes, %s',
  async (_name, sandbox) => {
    const { runWith, topic, directory, agent, person } = await sandboxScene(doorsill);
    const [shop, library] = [
      hostedRemote(doorsill, directory),
      hostedRemote(doorsill, directory, { owner: 'partner' }),
    ];
    const withToken = shop.url.replace('//', `//pat:${github.credentials.pat}@`);
    addSubmodule(shop, 'library', library, library.url);
    git(shop.person, 'lfs', 'install', '--local');
    commit(shop.person, 'Large', { '.gitattributes': '*.bin filter=lfs -text\n', 'logo.bin': 'The real bytes' });
    expect(await onlineGit(shop.person, 'push', withToken, 'main')).toMatchObject({ ok: true });
    await runWith({ sandbox, repos: { 'acme/*': {} } });

    const ours = topic([shop.name]);
    const printed = await ours.run(`
    cat logo.bin; echo; cat library/a.txt
    echo 'New bytes' >new.bin; git add new.bin; git commit -qm Work; git push -q origin $DOORSILL_BRANCH >&2
    git push -q origin HEAD:main 2>&1 | grep -o 'this is the default branch'
    curl -fsS -o /dev/null $DOORSILL_URL/api/v1/tools/create_pull_request -d '{"title": "Work"}' \\
      -H "Authorization: Bearer $DOORSILL_TOKEN" -H "Doorsill-Topic: $DOORSILL_TOPIC_ID"`);
    expect(printed).toBe('The real bytes\nFirst\nthis is the default branch');
    const branch = github.artifacts(shop.name)[0]!.branch!;
    expect(git(shop.origin, 'log', '-1', '--format=%an %ae', branch)).toMatch(
      new RegExp(`^${agent.handle} \\d+\\+doorsill\\[bot]@users.noreply.`),
    );
    expect((await person.listPushes(ours.state.id)).map(({ state }) => state)).toEqual(['refused', 'accepted']);

    // A person gets the agent's large file, and the agent gets that person's commit.
    git(shop.person, 'remote', 'set-url', 'origin', withToken);
    for (const words of [['fetch'], ['checkout', branch], ['commit', '--allow-empty', '-m', 'Review'], ['push']])
      expect(await onlineGit(shop.person, ...words)).toMatchObject({ ok: true });
    expect(git(shop.origin, 'show', `${branch}:new.bin`)).toContain('oid sha256:');
    expect(readFileSync(join(shop.person, 'new.bin'), 'utf8')).toBe('New bytes\n');
    expect(await ours.run('git log -1 --format=%s; git status --porcelain')).toBe('Review');
  },
);

test('a clone that cannot reach its origin uses the gateway, and one that can goes on with its own credentials', async () => {
  const { runWith, topic, directory, person } = await sandboxScene(doorsill);
  const repos = [false, true].map((hasOwn) => {
    const remote = hostedRemote(doorsill, directory);
    git(
      remote.person,
      'remote',
      'set-url',
      'origin',
      hasOwn ? remote.url.replace('//', `//pat:${github.credentials.pat}@`) : remote.url,
    );
    return remote;
  });
  await runWith({ repos: Object.fromEntries(repos.map(({ name, person: path }) => [name, { path }])) });

  const ours = topic(repos.map(({ name }) => name));
  await ours.run(`echo "$DOORSILL_REPOS" | grep -o '/[^"]*/worktrees/[^"]*' | while read -r path; do
    git -C "$path" commit -q --allow-empty -m Work; git -C "$path" push -q origin HEAD; done`);
  expect(repos.map(({ origin }) => git(origin, 'log', '--all', '--format=%s'))).toEqual(['Work\nFirst', 'Work\nFirst']);
  expect((await person.listPushes(ours.state.id)).map(({ repo }) => repo)).toEqual([repos[0]!.name]);
});

test('a worktree keeps all of its work when the sandbox is turned on and off, and is removed when it is old and pushed', async () => {
  const { runWith, topic, directory } = await sandboxScene(doorsill);
  const [shop, library] = [hostedRemote(doorsill, directory), hostedRemote(doorsill, directory)];
  addSubmodule(shop, 'library', library, library.url);
  const repos = { [shop.name]: { teardown: `cat '${directory}/settings/.env'; echo Torn down` } };
  const ours = topic();
  const look = 'git log --format=%s -2; git status --porcelain; git show :staged; git -C library log -1 --format=%s';
  const found = 'Unpushed\nAdd library\n M a.txt\nA  staged\nStaged\nFirst';

  let runner = await runWith({ repos });
  const worktree = await ours.run(
    'pwd; git commit -q --allow-empty -m Unpushed; echo Changed >a.txt; echo Staged >staged; git add staged',
  );
  for (const sandbox of [true, false, true]) {
    await runner.stop();
    runner = await runWith({ repos, sandbox });
    expect(await ours.run(`${look}; git config test.wasSet yes 2>/dev/null || echo Locked`)).toBe(
      sandbox ? `${found}\nLocked` : found,
    );
  }

  // A sandbox that is killed leaves git's locks behind.
  writeFileSync(join(worktree, '.git/index.lock'), '');
  expect(await ours.run('git commit -qam Rest && git push -q 2>&1 && git status -sb')).toMatch(
    /^## (\S+)\.\.\.origin\/\1$/,
  );
  await ours.run('echo Stashed >a.txt; git stash -q');
  await runner.stop();
  utimesSync(worktree, 0, 0);
  runner = await runWith({ repos, sandbox: true });
  await runner.logged('Kept an old worktree that has uncommitted or unpushed work');
  await runner.stop();
  git(worktree, 'stash', 'drop');
  utimesSync(worktree, 0, 0);
  await (await runWith({ repos, sandbox: true })).logged('Removed an old worktree');
  expect([existsSync(worktree), await ours.log()]).toEqual([
    false,
    expect.stringMatching(/^(?![^]*Private)[^]*\nTorn down/),
  ]);
});

test('a large file that was never pushed comes along into the sandbox', async () => {
  const { runWith, topic, directory } = await sandboxScene(doorsill);
  const repos = { [hostedRemote(doorsill, directory).name]: {} };
  const ours = topic();
  const runner = await runWith({ repos });
  await ours.run(`git lfs install --local; git lfs track '*.bin'
    for text in One Two; do echo $text >a.bin; git add .; git commit -qm $text; done`);
  await runner.stop();
  await runWith({ repos, sandbox: true });
  expect(await ours.which({ pushes: 'git push' })).toEqual(['pushes']);
});
