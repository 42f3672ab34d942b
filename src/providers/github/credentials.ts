import { createPrivateKey } from 'node:crypto';
import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import { Refusal, Unavailable } from '../../platform/failures.js';
import type { Secret } from '../../platform/settings/secret.js';
import { parseAnswer } from './answer.js';
import { statusOf } from './errors.js';
import { app, installation } from './shapes.js';

export interface Credentials {
  /** A token for `owner/name`. Callers that were refused with the same token share one new one. */
  token(repo: string, refused?: string): Promise<string>;
  /** Refuses a repository that these credentials were not given. */
  confirmAccess(repo: string): Promise<unknown>;
  /** Where the API describes the account that they write as. */
  accountPath(): Promise<string>;
}

export interface GitHubApp {
  appId: string;
  privateKey: Secret;
}

/** Octokit would find a bad key only at its first use, and obscurely. */
export async function readPrivateKey(secret: Secret): Promise<string> {
  const pem = (await secret.read()).replaceAll('\\n', '\n');
  try {
    if (pem.startsWith('-----') && createPrivateKey(pem).asymmetricKeyType === 'rsa') return pem;
  } catch {
    // OpenSSL's own message is of no more help than ours.
  }
  throw new Unavailable(
    `${secret.name} is not an RSA key in PEM form. Paste the .pem file's contents, or set ${secret.name}_FILE.`,
  );
}

export function appRefused(privateKey: Secret): Unavailable {
  return new Unavailable(`GitHub refused the App. Check its ID, ${privateKey.name} and this machine's clock.`);
}

interface Grant {
  token: string;
  expiresAt: number;
}

/** An account has at most one installation of an App, so one token serves all of an owner's repositories. */
export function appCredentials({ appId, privateKey }: GitHubApp, octokit: Octokit): Credentials {
  const grants = new Map<string, Promise<Grant>>();
  const ownerOf = (repo: string): string => repo.slice(0, repo.indexOf('/')).toLowerCase();
  const auth = async (): Promise<ReturnType<typeof createAppAuth>> =>
    createAppAuth({ appId, privateKey: await readPrivateKey(privateKey), request: octokit.request });

  async function getAsApp(path: string): Promise<unknown> {
    const { token } = await (await auth())({ type: 'app' });
    return (await octokit.request(`GET ${path}`, { headers: { authorization: `bearer ${token}` } })).data;
  }

  async function findInstallation(repo: string): Promise<number> {
    try {
      return parseAnswer(installation, await getAsApp(`/repos/${repo}/installation`)).id;
    } catch (error) {
      if (statusOf(error) === 401) throw appRefused(privateKey);
      if (statusOf(error) !== 404) throw error;
      throw new Refusal(
        'not-found',
        `The GitHub App cannot see ${repo}. Check the name, or install the App on that repository.`,
      );
    }
  }

  async function mint(repo: string): Promise<Grant> {
    const { token, expiresAt } = await (
      await auth()
    )({ type: 'installation', installationId: await findInstallation(repo) });
    if (typeof token !== 'string') throw new Unavailable("GitHub's answer held no token.");
    return { token, expiresAt: Date.parse(expiresAt) };
  }

  async function token(repo: string, refused?: string): Promise<string> {
    const owner = ownerOf(repo);
    const held = grants.get(owner);
    // Another repository's failure says nothing about this one.
    const grant = await held?.catch(() => undefined);
    if (grant && grant.token !== refused && !(grant.expiresAt < Date.now() + 60_000)) return grant.token;
    if (grants.get(owner) !== held) return token(repo, refused);
    const minting = mint(repo);
    grants.set(owner, minting);
    return (await minting).token;
  }

  const accountPath = async (): Promise<string> =>
    `/users/${encodeURIComponent(`${parseAnswer(app, await getAsApp('/app')).slug}[bot]`)}`;
  return { token, confirmAccess: findInstallation, accountPath };
}

export function tokenCredentials(secret: Secret): Credentials {
  return { token: () => secret.read(), confirmAccess: async () => undefined, accountPath: async () => '/user' };
}
