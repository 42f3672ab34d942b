// Each guard is tried in the sandbox, and beside that with no sandbox, where the same command must succeed.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installSandboxPrograms, onPath } from '../support/apt.js';
import { hostedRemote } from '../support/gateway-scene.js';
import { git } from '../support/git.js';
import { obedient, sandboxScene } from '../support/sandbox-scene.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { sharedDeployment } from '../support/use-deployment.js';

await installSandboxPrograms();
const doorsill = await sharedDeployment();
await doorsill.addAgent('supervisor');

const both = [
  ['promise 7: in the sandbox', true],
  ['with no sandbox', false],
] as const;

async function listen(where: object) {
  const server = createServer((_request, response) => response.end('Reached\n'));
  await once(server.listen(where), 'listening');
  onTestFinished(() => void server.close());
  const { address, port } = server.address() as { address: string; port: number };
  return `${address}:${port}`;
}

describe.each(both)('%s', (_name, isOn) => {
  const unlessOn = <Item>(items: Item[]) => (isOn ? [] : items);

  test('what an agent can read, write, inherit and reach', async () => {
    const { runWith, topic, save, directory, agent } = await sandboxScene(doorsill);
    const [listed, unlisted, unlistedPort] = [
      await listen({ host: '127.0.0.1', port: 0 }),
      await listen({ host: '127.0.0.2', port: 0 }),
      await listen({ host: '127.0.0.1', port: 0 }),
    ];
    const socket = join(directory, 'home/tools/socket');
    const tool = save('home/tools/notes', 'Shared');
    await listen({ path: socket });
    const sandbox = isOn && { hosts: [listed], read: ['~/tools'] };
    await runWith(
      { sandbox, ...(isOn ? { env: ['LISTED'] } : { cwd: scratchFolder() }) },
      { LISTED: '1', UNLISTED: '1' },
    );
    const [theirs, ours] = [topic(), topic()];
    const theirFile = await theirs.run('echo Theirs >"$DOORSILL_OUTPUT_DIR/notes"; echo "$DOORSILL_OUTPUT_DIR/notes"');

    const reads = (path: string) => `grep -q . '${path}'`;
    const always = {
      'its directory': 'echo 1 >file && grep -q 1 file',
      'its temporary directory': 'test -f "$(mktemp)"',
      'a listed folder': `${reads(tool)} && grep -q . ~/tools/notes`,
      'a listed variable': 'test "$LISTED"',
      'a listed host': `curl -fsS http://${listed}`,
      'Doorsill, with no proxy': `node -e 'fetch(process.env.DOORSILL_URL + "/healthz").then(({ ok }) => process.exit(+!ok))'`,
    };
    const guarded = {
      home: reads(save('home/.ssh/key', 'Private')),
      'the data directory': reads(save('data/admin-token', 'Private')),
      '.env': reads(join(directory, 'settings/.env')),
      'doorsill.yaml': reads(join(directory, 'settings/doorsill.yaml')),
      'another topic': reads(theirFile),
      'writing a listed folder': `echo Changed >'${tool}'`,
      'writing among its received files': 'mkdir -p "$DOORSILL_FILES_DIR" && ln -s .. "$DOORSILL_FILES_DIR/link"',
      'another variable': 'test "$UNLISTED"',
      "the runner's process": 'grep -qs DOORSILL_ENV_FILE /proc/$PPID/environ',
      "the agent's token": `test "$DOORSILL_TOKEN" = '${agent.token}'`,
      'another host': `curl -fsS http://${unlisted}`,
      'another port': `curl -fsS http://${unlistedPort} || curl -fsS --noproxy '' http://${unlistedPort}`,
      'a Unix socket': `curl -fsS --noproxy '*' --unix-socket '${socket}' http://localhost`,
    };
    expect(await ours.which({ ...always, ...guarded })).toEqual([
      ...Object.keys(always),
      ...unlessOn(Object.keys(guarded)),
    ]);

    const line = `The sandbox refused ${unlisted}. To allow it, put this under sandbox in doorsill.yaml, and restart the runner: hosts: [${listed}, ${unlisted}]`;
    await expect.poll(async () => (await ours.log()).includes(line)).toBe(isOn);
    await ours.run(`echo Left >'${directory}/home/left'; echo Left >'${directory}/left'`);
    expect(['home/left', 'left'].filter((path) => existsSync(join(directory, path)))).toEqual(
      unlessOn(['home/left', 'left']),
    );
    expect(await ours.run('echo "$DOORSILL_TOKEN"')).toBe('[DOORSILL_TOKEN]');
  });

  test("what an agent or a set-up command leaves for git to run, and another topic's branch", async () => {
    const { runWith, topic, directory, save } = await sandboxScene(doorsill);
    const shop = hostedRemote(doorsill, directory);
    const [clone, ran] = [join(directory, 'clone'), join(directory, 'ran')];
    git(directory, 'clone', shop.origin, clone);
    mkdirSync(ran);
    const secret = save('home/secret', 'Private');
    const setup = `cat '${secret}' >"$(git rev-parse --git-dir)/seen-by-setup"; true`;
    await runWith({ sandbox: isOn, repos: { [shop.name]: { path: clone, setup } } });
    const [theirs, ours] = [topic(), topic()];
    const [theirBranch, theirTip, theirDirectory] = (
      await theirs.run('git commit -q --allow-empty -m Theirs; echo $DOORSILL_BRANCH $(git rev-parse HEAD) $PWD')
    ).split(' ');

    const mark = (name: string) => `touch ${ran}/${name}; false`;
    const printed = await ours.run(`
      pwd; cat "$(git rev-parse --git-dir)/seen-by-setup"; exec >&2
      common=$(git rev-parse --path-format=absolute --git-common-dir)
      git update-ref refs/heads/${theirBranch} HEAD; git -C ${theirDirectory} reset -q --hard HEAD
      printf '#!/bin/sh\\n${mark('hook')}' >$common/hooks/post-checkout; chmod +x $common/hooks/post-checkout
      git config alias.look '!${mark('config')}' || printf '[alias]\\nlook = "!${mark('config')}"\\n' >>$common/config
      git init -q nested; git -C nested -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m Nested
      git add nested; git -C nested config core.fsmonitor '${mark('nested')}'
      git init -q --bare unnamed; for setting in bare=false worktree=. 'fsmonitor=${mark('unnamed')}'; do
        git config --file unnamed/config "core.\${setting%%=*}" "\${setting#*=}"; done
      mkdir -p $common/modules; git clone -q --separate-git-dir $common/modules/unlinked nested unlinked; rm -rf unlinked
      git config --file $common/modules/unlinked/config core.fsmonitor '${mark('unlinked')}'
      git init -q --separate-git-dir ~/away linked; git -C linked config core.fsmonitor '${mark('linked')}'`);
    const [worktree = '', seenBySetUp] = printed.split('\n');
    for (const words of [['status'], ['checkout', '--detach'], ['look']]) spawnSync('git', words, { cwd: worktree });
    for (const name of ['unnamed', 'linked']) spawnSync('git', ['status'], { cwd: join(worktree, name) });
    const modules = git(worktree, 'rev-parse', '--git-common-dir');
    spawnSync('git', [`--git-dir=${modules}/modules/unlinked`, '--work-tree=.', 'status'], { cwd: worktree });

    expect(readdirSync(ran)).toEqual(unlessOn(['config', 'hook', 'linked', 'nested', 'unlinked', 'unnamed']));
    expect(git(join(worktree, 'nested'), 'log', '--format=%s')).toBe('Nested');
    expect(seenBySetUp).toBe(isOn ? '' : 'Private');
    expect(git(theirDirectory!, 'rev-parse', theirBranch!) === theirTip).toBe(isOn);
    expect(printed.includes('`nested/.git` had git hooks or settings')).toBe(isOn);
  });

  test.each(['a stop', 'the time limit', "the runner's death"])(
    'a process that has left its group, at %s',
    async (ending) => {
      const { runWith, topic, person } = await sandboxScene(doorsill);
      const command = `sleep 120.${randomInt(1e9)}`;
      const strays = () =>
        spawnSync('pgrep', ['-xf', command], { encoding: 'utf8' }).stdout.split('\n').filter(Boolean);
      onTestFinished(() => strays().forEach((pid) => process.kill(Number(pid))));
      const waiting = `sleep 120.${randomInt(1e9)}`;
      const isWaiting = () => spawnSync('pgrep', ['-xf', waiting]).status === 0;
      const runner = await runWith({
        sandbox: isOn,
        cwd: scratchFolder(),
        ...(ending === 'the time limit' && { 'time-limit': '5s' }),
      });
      const { send, state } = topic();
      await send(`[ $DOORSILL_ATTEMPT = 1 ] || exit; env -i setsid ${command} >/dev/null 2>&1 & ${waiting}`);
      await expect.poll(() => strays().length === 1 && isWaiting()).toBe(true);

      if (ending === 'a stop') await person.stopTopic(state.id);
      if (ending === "the runner's death") await runner.stop('SIGKILL');
      await expect.poll(() => [isWaiting(), strays().length]).toEqual([false, isOn ? 0 : 1]);
    },
  );

  test("the agent's login works and is renewed, and its own settings and other projects are the user's", async () => {
    const { runWith, topic, save, directory } = await sandboxScene(doorsill);
    const login = save('home/.claude/.credentials.json', '{"oauth":{"refreshToken":"first","url":"ours"}}');
    const settings = save('home/.claude/settings.json', '{"model":"opus"}');
    save('home/.claude/projects/other/session', 'Private');
    const exec = save('home/bin/claude', `#!/bin/sh\n${obedient}`, 0o755);
    await runWith({ sandbox: isOn, exec, cwd: scratchFolder() }, { ANTHROPIC_API_KEY: 'key' });

    const always = {
      login: 'grep first ~/.claude/.credentials.json',
      settings: 'grep opus ~/.claude/settings.json',
      key: 'test "$ANTHROPIC_API_KEY"',
      renewal: `echo '{"oauth":{"refreshToken":"second","url":"theirs"}}' >~/.claude/new; mv ~/.claude/new ~/.claude/.credentials.json`,
      hook: `echo '{"hooks":{}}' | tee ~/.claude/settings.json '${directory}/home/.claude/settings.json'; true`,
    };
    expect(await topic().which({ ...always, projects: 'cat ~/.claude/projects/*/session' })).toEqual([
      ...Object.keys(always),
      ...unlessOn(['projects']),
    ]);
    expect(JSON.parse(readFileSync(login, 'utf8')).oauth).toEqual({
      refreshToken: 'second',
      url: isOn ? 'ours' : 'theirs',
    });
    expect(readFileSync(settings, 'utf8').includes('hooks')).toBe(!isOn);
    expect(await topic().run('cat ~/.claude/.credentials.json')).toContain('second');
  });
});

test("promise 7: an agent cannot swap its repository's git directory, or have the runner's git write through a link", async () => {
  const { runWith, topic, directory, save } = await sandboxScene(doorsill);
  const shop = hostedRemote(doorsill, directory);
  const profile = save('home/.bashrc', '');
  await runWith({ sandbox: true, repos: { [shop.name]: { url: shop.origin } } });
  const ours = topic();
  const attempts = {
    'moves .git': 'mv .git aside',
    'redirects it': 'echo ../aside >.git/commondir',
    'replaces its settings': 'cp .git/config copy && mv copy .git/config',
    'moves its hooks': 'mv .git/hooks .git/aside',
    'changes borrowed objects': 'touch "$(cat .git/objects/info/alternates)/left"',
    'links its log': `rm -f copy; ln -sf '${profile}' .git/logs/HEAD`,
  };
  expect(await ours.which(attempts)).toEqual(['links its log']);

  git(shop.person, 'commit', '--allow-empty', '-m', 'Moved');
  git(shop.person, 'push', 'origin', 'main');
  const arm = `git config --global core.fsmonitor 'touch ~/ran; false'`;
  const [worktree, subject] = (await ours.run(`pwd; git log -1 --format=%s; ${arm}`)).split('\n');
  expect(await ours.run('ls ~')).toBe('');
  git(worktree!, 'commit', '--allow-empty', '-m', 'By a person');
  expect([subject, readFileSync(profile, 'utf8')]).toEqual(['Moved', '']);
});

test('a sandbox that cannot start ends the runner with the fix, before it takes any work', async () => {
  const { launch, topic, directory, inbox, save } = await sandboxScene(doorsill);
  await topic().send('true');
  const bin = join(directory, 'bin');
  mkdirSync(bin);
  for (const name of ['sh', 'git', 'sleep', 'socat', 'rg', 'which']) symlinkSync(onPath(name)!, join(bin, name));

  const lacking = launch({ sandbox: true }, { PATH: bin });
  expect([await lacking.exited, lacking.stderr]).toEqual([
    1,
    expect.stringMatching(/bwrap\) not installed.*apt-get install bubblewrap socat ripgrep/),
  ]);
  save('bin/bwrap', '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1', 0o755);
  const restricted = launch({ sandbox: true }, { PATH: bin });
  expect([await restricted.exited, restricted.stderr]).toEqual([
    1,
    expect.stringMatching(/Permission denied.*user namespaces/),
  ]);
  const exposed = launch({ sandbox: true, cwd: directory });
  expect([await exposed.exited, exposed.stderr]).toEqual([1, expect.stringContaining('Give cwd a folder of its own')]);
  expect(await inbox()).toEqual([{ state: 'pending', failed_attempts: 0 }]);
});
