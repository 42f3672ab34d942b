import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { agentEnvironment } from '../../src/runner/agent-environment.js';
import { Clones } from '../../src/runner/git/clones.js';
import { Routes } from '../../src/runner/git/routes.js';
import { prepareRepo } from '../../src/runner/repo-workspace.js';
import { StateDir } from '../../src/runner/state-dir.js';
import { commit, git, gitEnvironment, newRemote } from './git.js';
import { scratchFolder } from './scratch-folder.js';

/** A real remote and clone, and the runner's look at them, with no server. */
export function worktreeScene(options = {}, files?) {
  const folder = scratchFolder();
  const { origin, person } = newRemote(join(folder, 'origin'), files);
  const clone = join(folder, 'clone');
  git(folder, 'clone', origin, clone);
  const topic = { id: randomUUID(), name: 'ENG-1' };
  /** What the server would say of the repository. */
  const repo = { name: 'acme/shop', branch: undefined, merged: [] };
  const told = { output: '', posted: [], logged: [] };
  const api = {
    registerBranch: async (_topicId, _repo, branch) => void (repo.branch = branch),
    postMessage: async (_topicId, text) => told.posted.push(text),
    appendToLog: async (_turnId, [{ text }]) => told.logged.push(text),
  };
  const { signal: never } = new AbortController();
  const link = {
    persist: (_signal, call) => call(api),
    tryOnce: (call) => call(api, never),
    withoutToken: (text) => text,
  };
  const environment = agentEnvironment({ environment: gitEnvironment });

  async function runner(name = 'here', path = clone, spelling = repo.name) {
    const state = await StateDir.make({ stateDir: join(folder, name), url: 'http://doorsill' }, 'ada');
    const clones = new Clones([{ name: spelling, path, ...options }], state.clones);
    const routes = new Routes({ link, handle: 'ada', gitEnvironment, isSandboxed: false });
    return { clones, routes, state, link, handle: 'ada', log: { info() {}, warn() {} }, gitEnvironment, environment };
  }
  const first = runner();

  async function look({ on = first, agent = 'idle', signal = never, of = topic, isHeard = true, base = '' } = {}) {
    const surroundings = await on;
    const log = { write: (_kind, text) => (told.output += text) };
    const preparing = { turn: { id: randomUUID(), topic: of }, agent, log, signal };
    const served = surroundings.clones.find(repo.name);
    const wanted = {
      clone: served,
      repo: of === topic ? repo : { name: repo.name, ...(base && { base }) },
      route: await surroundings.routes.of(served, signal),
    };
    const prepared = await prepareRepo(surroundings, wanted, preparing);
    if (isHeard) prepared.onHeard();
    return { ...prepared, note: prepared.notes.join(' '), head: git(prepared.directory, 'log', '-1', '--format=%s') };
  }

  /** The agent's first turn: it commits and pushes. */
  async function pushed() {
    const { directory, branch } = await look();
    const tip = commit(directory, 'By the agent', { 'a.txt': 'Agent\n' });
    git(directory, 'push', '--set-upstream', 'origin', branch);
    return { directory, branch, tip };
  }

  /** The person checks the branch out, changes it, and pushes it by force. */
  function rewrite(branch: string, change: () => unknown): void {
    git(person, 'fetch', 'origin');
    git(person, 'checkout', '-B', branch, `origin/${branch}`);
    change();
    git(person, 'push', '--force', 'origin', branch);
  }

  function squashMerge(branch: string, { isDeleted = true, isKnown = true } = {}): void {
    git(person, 'fetch', 'origin');
    git(person, 'checkout', 'main');
    git(person, 'merge', '--squash', `origin/${branch}`);
    commit(person, 'Squashed');
    if (isKnown) repo.merged.push({ number: 7, headSha: git(person, 'rev-parse', `origin/${branch}`) });
    git(person, 'push', 'origin', 'main', ...(isDeleted ? [`:${branch}`] : []));
  }

  function moveBase(message: string, added?): void {
    git(person, 'checkout', 'main');
    commit(person, message, added);
    git(person, 'push', 'origin', 'main');
  }

  return {
    folder,
    origin,
    person,
    clone,
    topic,
    told,
    environment,
    first,
    runner,
    look,
    pushed,
    rewrite,
    squashMerge,
    moveBase,
  };
}
