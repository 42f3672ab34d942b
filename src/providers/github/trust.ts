import { z } from 'zod';
import { ifRefused } from '../../platform/failures.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';

const answer = z.object({ permission: z.string() });
const rememberMs = 60_000;

/** Whether someone may write to a repository, or is trusted by name. `author_association` cannot say. */
export function writeAccessCheck(github: GitHub, trusted: string[]): (repo: string, login: string) => Promise<boolean> {
  const remembered = new Map<string, boolean>();

  async function ask(repo: string, login: string): Promise<boolean> {
    const { data } = await github.request({
      repo,
      path: `/repos/${repo}/collaborators/${encodeURIComponent(login)}/permission`,
    });
    return ['admin', 'maintain', 'write'].includes(parseAnswer(answer, data).permission);
  }

  return async (repo, login) => {
    if (trusted.includes('*') || trusted.includes(login.toLowerCase())) return true;
    const key = `${repo} ${login}`;
    const known = remembered.get(key);
    if (known !== undefined) return known;
    const mayWrite = await ask(repo, login).catch(ifRefused(false));
    remembered.set(key, mayWrite);
    setTimeout(() => remembered.delete(key), rememberMs).unref();
    return mayWrite;
  };
}
