import { spawnSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import type { Environment } from '../platform/settings/config.js';
import { gitWith } from '../runner/git/git.js';
import type { GitHubStandIn } from '../stand-ins/github/stand-in.js';
import { storefrontFiles } from './storefront.js';

/** A repository of the GitHub stand-in, with a real bare repository behind it. */
export interface HostedRepository {
  /** `owner/name`. */
  name: string;
  /** The runner's clone. */
  clone: string;
  environment: Environment;
  /** Runs git in the bare repository. */
  git: (...words: string[]) => Promise<string>;
  tipOf: (branch: string) => string | undefined;
  /** Merges a branch into main. */
  merge: (branch: string) => Promise<void>;
  /** Puts a commit's files in a directory that the next call reuses. */
  checkOut: (sha: string) => Promise<string>;
}

export async function hostRepository(
  github: GitHubStandIn,
  directory: string,
  environment: Environment,
  name = 'storefront',
): Promise<HostedRepository> {
  const git = gitWith(environment, new AbortController().signal);
  const [origin, clone, checkout] = [join(directory, 'origin.git'), join(directory, 'clone'), join(directory, 'ci')];
  await git(directory, ['init', '--bare', '--initial-branch=main', origin]).catch((error: unknown) => {
    throw new OperatorError(`The demo needs git 2.28 or later on PATH. (${messageOf(error)})`);
  });
  await git(directory, ['clone', origin, clone]);
  for (const [path, text] of Object.entries(storefrontFiles)) {
    await mkdir(dirname(join(clone, path)), { recursive: true });
    await writeFile(join(clone, path), text);
  }
  await git(clone, ['add', '--all']);
  await git(clone, ['commit', '--message', 'Make links from product names']);
  await git(clone, ['push', 'origin', 'HEAD:main']);
  const merging = join(directory, 'merging');
  for (const path of [checkout, merging]) await git(origin, ['worktree', 'add', '--detach', path]);

  async function merge(branch: string): Promise<void> {
    await git(merging, ['merge', '--no-edit', branch]);
    await git(merging, ['update-ref', 'refs/heads/main', 'HEAD']);
  }

  function tipOf(branch: string): string | undefined {
    const words = ['-C', origin, 'rev-parse', '--quiet', '--verify', `refs/heads/${branch}`];
    return spawnSync('git', words, { env: environment, encoding: 'utf8' }).stdout.trim() || undefined;
  }

  return {
    name: github.createRepository({ name, gitDirectory: origin }).fullName,
    clone,
    environment,
    git: (...words) => git(origin, words),
    tipOf,
    merge,
    checkOut: (sha) => git(checkout, ['checkout', '--detach', sha]).then(() => checkout),
  };
}
