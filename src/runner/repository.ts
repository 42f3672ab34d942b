import type { Git } from './git.js';
import { messageOf, RunnerError } from './runner-error.js';

export interface Repository {
  /** The operator's clone. */
  path: string;
  /** `owner/name` on GitHub. */
  name: string;
  /** The remote's default branch. */
  base: string;
}

/** Reads `https://host/owner/name`, `ssh://git@host:port/owner/name` and `git@host:owner/name`, on any host. */
export function githubNameOf(remoteUrl: string): string | undefined {
  return /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]+:\/?)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(remoteUrl)?.[1];
}

/** Proves, before any work is leased, that the clone can reach its remote. No message quotes the remote's URL. */
export async function openRepository(
  git: Git,
  { path, github }: { path: string; github?: string },
  signal: AbortSignal,
): Promise<Repository> {
  const blame = (advice: string) => (error: unknown) => {
    throw new RunnerError(`${advice} (${messageOf(error).split('\n')[0]})`);
  };

  await git(path, ['remote', 'get-url', 'origin']).catch(
    blame(`--repo must be a git clone with a remote named origin, and ${path} is not.`),
  );
  // As written, since `insteadOf` may lead to a mirror.
  const name = github ?? githubNameOf(await git(path, ['config', 'remote.origin.url']));
  if (!name) {
    throw new RunnerError(`The origin of ${path} does not name a GitHub repository. Pass --github-repo OWNER/NAME.`);
  }

  const head = await git(path, ['ls-remote', '--symref', 'origin', 'HEAD'], signal).catch(
    blame(`Cannot read the origin of ${path}. Make \`git fetch\` work there without a prompt.`),
  );
  const base = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1];
  if (!base) throw new RunnerError(`The origin of ${path} has no default branch. Push a first commit to it.`);
  return { path, name, base };
}
