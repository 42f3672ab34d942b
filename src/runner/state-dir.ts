import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isSameRepo } from '../platform/shared/repositories.js';
import type { RunnerOptions } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';

/** Where one agent's runner keeps each thing. Earlier releases made `worktrees`, so its layout cannot change. */
export class StateDir {
  static async make({ stateDir, url }: Pick<RunnerOptions, 'stateDir' | 'url'>, handle: string): Promise<StateDir> {
    const server = url.replace(/^\w+:\/\//, '').replace(/[^\w.]+/g, '-');
    const path = join(stateDir, server, encodeURIComponent(handle));
    await mkdir(path, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      throw new RunnerError(`Cannot keep state in ${stateDir}. Pass another --state-dir. (${messageOf(error)})`);
    });
    // As git reports it.
    return new StateDir(await realpath(path));
  }

  private constructor(readonly path: string) {}

  /** It goes with the worktrees and sessions, so a runner that restarts keeps its topics. */
  async runnerId(): Promise<string> {
    const file = join(this.path, 'runner-id');
    const saved = await readFile(file, 'utf8').catch(() => '');
    const id = /^[\w-]{36}$/m.exec(saved)?.[0] ?? randomUUID();
    if (id !== saved) await writeFile(file, id);
    return id;
  }

  get clones(): string {
    return join(this.path, 'clones');
  }

  /** A clone that no agent works in, whose objects the sandboxed worktrees of a repository borrow. */
  mirror(repo: string): string {
    return join(this.path, 'mirrors', repo.toLowerCase());
  }

  get worktrees(): string {
    return join(this.path, 'worktrees');
  }

  get topics(): string {
    return join(this.path, 'topics');
  }

  /** One that is there already serves, however the repository's name was spelled when it was made. */
  worktree(repo: string, topicId: string): string {
    const usual = join(this.worktrees, repo, topicId);
    if (existsSync(usual)) return usual;
    const spelling = this.reposWithWorktrees().find(
      (name) => isSameRepo(name, repo) && existsSync(join(this.worktrees, name, topicId)),
    );
    return join(this.worktrees, spelling ?? repo, topicId);
  }

  reposWithWorktrees(): string[] {
    return foldersIn(this.worktrees).flatMap((owner) =>
      foldersIn(join(this.worktrees, owner)).map((name) => `${owner}/${name}`),
    );
  }

  record(repo: string, topicId: string): string {
    return join(this.path, 'records', repo.toLowerCase(), `${topicId}.json`);
  }
}

export function foldersIn(path: string): string[] {
  const entries = existsSync(path) ? readdirSync(path, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
