import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Keeps the machine's own settings of git out of a test. */
export const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_ALLOW_PROTOCOL: 'file',
};

export function git(directory: string, ...words: string[]): string {
  return execFileSync('git', ['-C', directory, ...words], {
    encoding: 'utf8',
    stdio: 'pipe',
    env: gitEnvironment,
  }).trim();
}

/** Returns the new commit. */
export function commit(directory: string, message: string, files: Record<string, string> = {}): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
    git(directory, 'add', name);
  }
  git(directory, 'commit', '--allow-empty', '-m', message);
  return git(directory, 'rev-parse', 'HEAD');
}

/** A bare remote with one commit on `main`, and a person's clone of it. */
export function newRemote(origin: string, files: Record<string, string> = { 'a.txt': 'First\n' }) {
  const person = `${origin}-person`;
  mkdirSync(origin, { recursive: true });
  git(origin, 'init', '--bare', '--initial-branch=main');
  git(origin, 'init', '--initial-branch=main', person);
  git(person, 'remote', 'add', 'origin', origin);
  commit(person, 'First', files);
  git(person, 'push', 'origin', 'main');
  return { origin, person };
}
