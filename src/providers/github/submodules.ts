import { distinctRepos, repoNameForm } from '../../platform/shared/repositories.js';

const mostSubmodules = 100;

/** The repositories on this host that a `.gitmodules` file of `repo` names. */
export function submodulesIn(gitmodules: string, repo: string, webUrl: string): string[] {
  const { hostname } = new URL(webUrl);
  const names = Array.from(gitmodules.matchAll(/^[ \t]*url[ \t]*=[ \t]*"?([^\s"#;]+)/gim), ([, given = '']) => {
    // Git reads `git@host:owner/name` as SSH, and counts a relative URL from the repository as if it were a folder.
    const url = URL.parse(given.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'), `${webUrl}/${repo}/`);
    const name = url?.pathname.replace(/^\/|(\.git)?\/?$/g, '') ?? '';
    return url?.hostname.toLowerCase() === hostname && repoNameForm.test(name) ? name : [];
  });
  return distinctRepos(names.flat().slice(0, mostSubmodules));
}
