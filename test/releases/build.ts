import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageFile } from '../../src/platform/package-file.js';
import { loadConfig } from '../../src/platform/settings/config.js';
import { releases } from './recorded.js';

const run = promisify(execFile);

/** The recorded releases that are named for a commit. */
export const releaseCommits = releases.filter((name) => /^[0-9a-f]{7,}$/.test(name));

/** The fields that Linear had when a5b2590 was released, which that release asks for. */
export const formerLinearFields =
  'extend type Comment { isArtificialAgentSessionRoot: Boolean } extend type AgentActivity { queued: Boolean }';

/** The `doorsill` command of a release, built from git with its own dependencies, and kept in the cache. */
export async function releaseCommand(commit: string): Promise<string> {
  const builds = join(loadConfig({}).cacheDir, 'releases');
  const build = join(builds, commit);
  if (!existsSync(build)) {
    await mkdir(builds, { recursive: true });
    const cwd = await mkdtemp(`${build}-`);
    try {
      await run('git', ['archive', '--output', join(cwd, 'source.tar'), commit], { cwd: packageFile('') });
      await run('tar', ['-xf', 'source.tar'], { cwd });
      await run('npm', ['ci', '--no-audit', '--no-fund', '--prefer-offline'], { cwd });
      await rename(cwd, build);
    } finally {
      await rm(cwd, { recursive: true, force: true });
    }
  }
  return join(build, 'dist/cli/main.js');
}
