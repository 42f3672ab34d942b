import { type Git, ifGitFails } from './git.js';
import { messageOf, RunnerError } from '../runner-error.js';

/** Reads `https://host/owner/name`, `ssh://git@host:port/owner/name` and `git@host:owner/name`, on any host. */
export function githubNameOf(remoteUrl: string): string | undefined {
  return /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]+:\/?)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(remoteUrl)?.[1];
}

/** The name on GitHub that a clone's origin gives it, if any. No message quotes the remote's URL. */
export async function readCloneName(git: Git, path: string): Promise<string | undefined> {
  // As written, since `insteadOf` may lead to a mirror.
  const url = await git(path, ['config', '--local', 'remote.origin.url']).catch(ifGitFails(undefined));
  if (url === undefined)
    throw new RunnerError(`A repository must be a git clone with a remote named origin, and ${path} is not.`);
  return githubNameOf(url);
}

/** Undefined if the remote has no commit yet. */
export async function readDefaultBranch(git: Git, path: string): Promise<string | undefined> {
  const head = await git(path, [...dropIfStalled, 'ls-remote', '--symref', 'origin', 'HEAD']);
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1];
}

/** Options of git's that end a transfer over HTTP after half a minute of silence. */
export const dropIfStalled = ['-c', 'http.lowSpeedLimit=1', '-c', 'http.lowSpeedTime=30'];

/** Proves, before any work is leased, that the operator's clone can reach its remote. Returns its default branch. */
export async function checkClone(git: Git, path: string): Promise<string> {
  await readCloneName(git, path);
  const base = await readDefaultBranch(git, path).catch((error: unknown) => {
    const cause = ifGitFails(messageOf(error).split('\n')[0])(error);
    throw new RunnerError(
      `Cannot read the origin of ${path}. Make \`git fetch\` work there without a prompt. (${cause})`,
    );
  });
  if (!base) throw new RunnerError(`The origin of ${path} has no default branch. Push a first commit to it.`);
  return base;
}
