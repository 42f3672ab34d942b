import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import type { HostedRepository } from './hosted-repository.js';
import type { Providers } from './providers.js';

export interface CiRun {
  sha: string;
  passed: boolean;
  log: string;
}

/** Does what GitHub would for each open pull request: tells of a push to its branch, and runs the commit's tests. */
export async function runCi(
  { github, fromGitHub }: Providers,
  repository: HostedRepository,
  onRun: (run: CiRun) => void,
  signal: AbortSignal,
): Promise<void> {
  const repo = repository.name;
  const tested = new Set<string>();
  while (!signal.aborted) {
    for (const { state, branch } of github.artifacts(repo)) {
      const sha = state === 'open' && branch && repository.tipOf(branch);
      if (!sha || tested.has(sha)) continue;
      tested.add(sha);
      await fromGitHub(github.pushBranch(repo, branch, sha));
      const run = await test(repository, sha);
      const conclusion = run.passed ? 'success' : 'failure';
      const webhooks = github.runChecks({ repo, sha }, [{ name: 'test', conclusion, log: run.log }]);
      onRun(run);
      await fromGitHub(webhooks);
    }
    await setTimeout(200);
  }
}

async function test({ checkOut, environment }: HostedRepository, sha: string): Promise<CiRun> {
  const options = { cwd: await checkOut(sha), env: environment, timeout: 60_000 };
  return new Promise((resolve) => {
    execFile(process.execPath, ['--test', '--test-reporter=spec'], options, (error, stdout, stderr) =>
      resolve({ sha, passed: !error, log: stdout + stderr }),
    );
  });
}
