import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageFile } from '../../src/platform/package-file.js';
import { Clones } from '../../src/runner/git/clones.js';
import { Routes } from '../../src/runner/git/routes.js';
import { prepareRepo } from '../../src/runner/repo-workspace.js';
import { StateDir } from '../../src/runner/state-dir.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { commit, git, gitEnvironment, newRemote } from '../../test/support/git.js';
import { type Figure, median } from '../figure.js';
import type { Benchmark, Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeAttached, timed } from '../timings.js';

const fileCount = 20_000;

/** What the runner's care for git costs over git itself, in a repository of 20,000 files. */
export const worktrees: Benchmark = async (rig) => {
  const folder = mkdtempSync(join(tmpdir(), 'doorsill-bench-'));
  try {
    const { origin, person } = newRemote(join(folder, 'origin'));
    for (let index = 0; index < fileCount; index += 1) {
      mkdirSync(join(person, `part-${index % 400}`), { recursive: true });
      writeFileSync(join(person, `part-${index % 400}`, `${index}.ts`), `export const n = ${index};\n`.repeat(60));
    }
    git(person, 'add', '.');
    git(person, '-c', 'gc.auto=0', 'commit', '--quiet', '-m', 'Many');
    git(person, 'push', 'origin', 'main');
    git(folder, 'clone', origin, 'clone');
    return [await followUp(rig, folder), await newWorktree(folder)];
  } finally {
    rmSync(folder, { recursive: true });
  }
};

const bareGit = (cwd: string, ...words: string[]) => promisify(execFile)('git', words, { cwd, env: gitEnvironment });

async function followUp(rig: Rig, folder: string): Promise<Figure> {
  const deployment = await rig.running();
  const { linear, github, db, url } = deployment;
  const clone = join(folder, 'clone');

  async function attach(...flags: string[]) {
    const agent = await deployment.addAgent(undefined, { role: 'manager' });
    const acp = `exec '${process.execPath}' '${packageFile('bench/reference/clock-agent.js')}'`;
    deployment.run(['run', '--acp', acp, ...flags], {
      DOORSILL_URL: url,
      DOORSILL_TOKEN: agent.token,
      DOORSILL_DATA_DIR: folder,
    });
    const issue = linear.createIssue();
    await recordOwner(db, { provider: 'linear', artifactId: issue.id }, agent.id);
    const delegation = linear.delegate(issue);
    await timeAttached(linear, delegation);
    return () => timeAttached(linear, linear.prompt(delegation.sessionId, 'And this?'));
  }

  const plain = await attach();
  const looking = await attach('--repo', clone, '--github-repo', github.createRepository({ name: 'shop' }).fullName);
  // As for a topic with a pull request open.
  const worktree = git(clone, 'worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)![1]!;
  commit(worktree, 'Work');
  git(worktree, 'push', '--set-upstream', 'origin', 'HEAD');
  const samples = await interleave(
    { warmUp: 10, rounds: 60 },
    { plain, looking, fetch: () => timed(() => bareGit(clone, 'fetch')) },
  );
  return {
    name: 'Follow-up to a warm agent, with its look at git',
    value: median(samples.looking),
    unit: 'ms',
    reference: { name: 'with none, plus `git fetch`', value: median(samples.plain) + median(samples.fetch) },
    goal: { atMost: 1.25 },
  };
}

async function newWorktree(folder: string): Promise<Figure> {
  const clone = join(folder, 'clone');
  const { signal } = new AbortController();
  const state = await StateDir.make({ stateDir: join(folder, 'state'), url: 'http://doorsill' }, 'ada');
  const clones = new Clones([{ name: 'acme/shop', path: clone }], state.clones);
  // The branch's registration is a request to GitHub, and is left out.
  const link = { persist: async () => undefined };
  const routes = new Routes({ link, handle: 'ada', gitEnvironment, isSandboxed: false });
  const surroundings = { clones, routes, state, link, handle: 'ada', gitEnvironment, environment: gitEnvironment };
  await routes.check(clones, signal);
  const served = clones.find('acme/shop');

  async function timeAndRemove(make: (id: string) => Promise<string>): Promise<number> {
    let directory = '';
    const time = await timed(async () => (directory = await make(randomUUID())));
    await bareGit(clone, 'worktree', 'remove', '--force', directory);
    return time;
  }
  const samples = await interleave(
    { warmUp: 2, rounds: 16 },
    {
      bare: () =>
        timeAndRemove(async (id) => {
          await bareGit(clone, 'fetch');
          await bareGit(clone, 'worktree', 'add', '--quiet', '--no-track', '-b', id, join(folder, id), 'origin/main');
          return join(folder, id);
        }),
      runner: () =>
        timeAndRemove(async (id) => {
          const preparing = { turn: { id, topic: { id, name: 'New' } }, agent: 'cold', log: { write() {} }, signal };
          const wanted = { clone: served, repo: { name: 'acme/shop' }, route: await routes.of(served, signal) };
          return (await prepareRepo(surroundings, wanted, preparing)).directory;
        }),
    },
  );
  const reference = { name: '`git fetch` and `git worktree add`', value: median(samples.bare) };
  return {
    name: 'A new worktree of 20,000 files',
    value: median(samples.runner),
    unit: 'ms',
    reference,
    goal: { atMost: 1.25 },
  };
}
