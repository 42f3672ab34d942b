import { z } from 'zod';
import { ifRefused, Refusal } from '../../platform/failures.js';
import { Remembered } from '../../platform/remember.js';
import type { GitHost } from '../git-host.js';
import type { Place } from '../writer.js';
import { parseAnswer } from './answer.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import type { AppCredentials } from './credentials.js';
import { toFailure } from './errors.js';
import { locatePlace } from './locate.js';
import { gatewayPermissions, missingPermissions } from './permissions.js';
import * as shapes from './shapes.js';
import { submodulesIn } from './submodules.js';

const factsMs = 5 * 60_000;
/** Short, since a person who has merged a new submodule waits this long for it. */
const submodulesMs = 60_000;
/** A token lasts an hour, and must outlast the transfer that it begins. */
const tokenMs = 40 * 60_000;

const file = z.object({ content: z.string() });
const bot = z.object({ id: shapes.account.shape.id, login: z.string() });

const refPath = (repo: string, ref: string): string =>
  `/repos/${repo}/git/${ref.split('/').map(encodeURIComponent).join('/')}`;

export function createGitHost(github: GitHub, app: AppCredentials, webUrl: string): GitHost {
  const opened = new Remembered<void>(factsMs);
  const places = new Remembered<Place>(factsMs);
  const submodules = new Remembered<string[]>(submodulesMs);
  const tokens = new Remembered<string>(tokenMs);
  const fail = (error: unknown): never => {
    throw toFailure(error);
  };

  async function confirmOpen(repo: string): Promise<void> {
    const { permissions } = await app.confirmAccess(repo).catch(fail);
    const [lacks] = missingPermissions(permissions, gatewayPermissions);
    if (!lacks) return;
    throw new Refusal(
      'forbidden',
      `The git gateway is not open for ${repo}, since the GitHub App lacks ${lacks} there. ` +
        'An admin can open it with `doorsill setup --gateway`.',
    );
  }

  async function readSubmodules(repo: string, through: string): Promise<string[]> {
    const answer = await github
      .request({ repo: through, path: `/repos/${repo}/contents/.gitmodules` })
      .catch(ifRefused(undefined));
    const text = answer && Buffer.from(parseAnswer(file, answer.data).content, 'base64').toString();
    return submodulesIn(text ?? '', repo, webUrl);
  }

  return {
    webUrl,
    confirmOpen: (repo) => opened.get(repo.toLowerCase(), () => confirmOpen(repo)),

    async authorEmail(repo) {
      const { id, login } = parseAnswer(bot, (await github.request({ repo, path: await github.accountPath() })).data);
      return `${id}+${login}@users.noreply.${new URL(webUrl).hostname}`;
    },

    locate(repo, operation) {
      if (operation === 'write') places.forget(repo.toLowerCase());
      return places.get(repo.toLowerCase(), () => locatePlace(github, repo));
    },

    remote({ id, repo }, operation) {
      const key = `${id} ${operation}`;
      const mint = (): Promise<string> => app.narrowToken(repo, { contents: operation }).catch(fail);
      return {
        url: `${webUrl}/${repo}.git`,
        authorization: async () => `Basic ${btoa(`x-access-token:${await tokens.get(key, mint)}`)}`,
        forgetCredential: () => tokens.forget(key),
      };
    },

    publicRemote: (repo) => ({
      url: `${webUrl}/${repo}.git`,
      authorization: async () => undefined,
      forgetCredential: () => undefined,
    }),

    submodulesOf: (repo, through) =>
      submodules.get(`${repo} ${through}`.toLowerCase(), () => readSubmodules(repo, through)),

    async addCommits({ repo }, { number, branch }, sha) {
      const { state, head } = await new ConditionalReads(github, repo, {}).get(`/pulls/${number}`, shapes.pullRequest);
      if (state !== 'open' || head.ref !== branch)
        throw new Refusal('conflict', `Doorsill: pull request #${number} is no longer open from this branch`);
      const request = {
        repo,
        method: 'PATCH',
        path: refPath(repo, `refs/heads/${branch}`),
        body: { sha, force: false },
      } as const;
      await github.request(request).catch((error: unknown) => {
        if (!(error instanceof Refusal && /fast.forward/i.test(error.message))) throw error;
        throw new Refusal(
          'conflict',
          "Doorsill: this is a person's branch, so only add commits to it, on top of theirs",
        );
      });
    },

    async deleteRef({ repo }, ref) {
      await github.request({ repo, method: 'DELETE', path: refPath(repo, ref) });
    },

    adviceOn: (reason) =>
      /without `workflows` permission|`workflows` scope may be required/.test(reason)
        ? "Doorsill never has GitHub's Workflows permission, since a workflow runs with the repository's secrets " +
          'before anyone has reviewed it. Take the change under .github/workflows out of your commits, and give it to a person to push.'
        : undefined,
  };
}
