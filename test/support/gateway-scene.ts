import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Deployment } from './deployment.js';
import { git, gitEnvironment, newRemote } from './git.js';

/** A repository of the GitHub stand-in with real git behind it, and a person's clone that pushes straight to its disk. */
export function hostedRemote({ github }: Deployment, folder: string, fields = {}, files?) {
  const name = `shop-${randomUUID().slice(0, 8)}`;
  const { origin, person } = newRemote(join(folder, name), files);
  const { fullName } = github.createRepository({ name, gitDirectory: origin, ...fields });
  return {
    name: fullName,
    origin,
    person,
    url: `${github.webUrl}/${fullName}.git`,
    refs: () => git(origin, 'for-each-ref'),
  };
}

/** Git over HTTP. It does not block, since the stand-in answers from this process, and it resolves however git ends. */
export function onlineGit(directory: string, ...words: string[]): Promise<{ ok: boolean; said: string }> {
  const env = { ...gitEnvironment, GIT_ALLOW_PROTOCOL: 'file:http', GIT_TERMINAL_PROMPT: '0' };
  return new Promise((resolve) =>
    execFile('git', ['-C', directory, ...words], { env }, (error, stdout, stderr) =>
      resolve({ ok: !error, said: stdout + stderr }),
    ),
  );
}

/** Records a submodule at the tip of its `main`, with no checkout of it. */
export function addSubmodule(parent: { person: string }, path: string, child: { origin: string }, url: string): void {
  git(parent.person, 'config', '--file=.gitmodules', `submodule.${path}.path`, path);
  git(parent.person, 'config', '--file=.gitmodules', `submodule.${path}.url`, url);
  git(
    parent.person,
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${git(child.origin, 'rev-parse', 'main')},${path}`,
  );
  git(parent.person, 'add', '.gitmodules');
  git(parent.person, 'commit', '-m', `Add ${path}`);
  git(parent.person, 'push', 'origin', 'main');
}
