import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { entryFor, isPattern, repoNameForm } from '../../platform/shared/repositories.js';
import type { RepoOptions } from '../options.js';
import { unlessAborted } from '../scope.js';
import type { Git } from './git.js';
import { dropIfStalled } from './repository.js';

export interface Clone {
  /** `owner/name`, as the operator wrote it if they did. */
  name: string;
  path: string;
  options: RepoOptions;
  /** The remote's default branch, when it was last asked. */
  base?: string;
}

/** The repositories that a runner serves. It makes a clone of its own for each that has no `path`. */
export class Clones {
  readonly #known = new Map<string, Clone>();
  readonly #cloning = new Map<string, Promise<unknown>>();

  constructor(
    private readonly repos: RepoOptions[],
    private readonly root: string,
  ) {}

  get served(): string[] {
    return this.repos.map(({ name }) => name);
  }

  get ofOperator(): Clone[] {
    return this.repos.flatMap(({ name, path }) => (path && this.find(name)) || []);
  }

  /** Undefined if it is not served. */
  find(name: string): Clone | undefined {
    const entry = repoNameForm.test(name) ? entryFor(this.served, name) : undefined;
    const options = this.repos.find((repo) => repo.name === entry);
    if (!options) return undefined;
    // One directory serves, however a rule or a person spells the name.
    const key = name.toLowerCase();
    const clone = this.#known.get(key) ?? {
      name: isPattern(options.name) ? key : options.name,
      path: options.path ?? join(this.root, key),
      options,
    };
    this.#known.set(key, clone);
    return clone;
  }

  /** Makes a clone of the runner's own if it is not there. A topic that waits for another's cloning can still be stopped. */
  async ensure(path: string, url: string, git: Git, signal: AbortSignal): Promise<void> {
    while (this.#cloning.has(path)) await unlessAborted(Promise.allSettled([this.#cloning.get(path)]), signal);
    if (existsSync(path)) return;
    const cloning = cloneWhole(git, url, path);
    this.#cloning.set(path, cloning);
    await cloning.finally(() => this.#cloning.delete(path));
  }
}

/** Under another name at first, so that one which was cut short is never taken for a clone. */
async function cloneWhole(git: Git, url: string, path: string): Promise<void> {
  const unfinished = `${path} (unfinished)`;
  await rm(unfinished, { recursive: true, force: true });
  await mkdir(dirname(path), { recursive: true });
  await git(dirname(path), [...dropIfStalled, 'clone', '--no-checkout', '--origin', 'origin', '--', url, unfinished]);
  await rename(unfinished, path);
}
