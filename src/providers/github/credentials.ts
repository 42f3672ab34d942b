import { createPrivateKey } from 'node:crypto';
import { createAppAuth } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import { Refusal, Unavailable } from '../../platform/failures.js';
import { isPattern } from '../../platform/shared/repositories.js';
import type { Secret } from '../../platform/settings/secret.js';
import { parseAnswer } from './answer.js';
import type { GitHubAnswer } from './client.js';
import { statusOf } from './errors.js';
import { missingPermissions, type Permissions } from './permissions.js';
import { app, installation } from './shapes.js';

export interface Credentials {
  /** A token for `owner/name`. Callers that were refused with the same token share one new one. */
  token(repo: string, refused?: string): Promise<string>;
  /** Whether a new token would be allowed more than this one. A token keeps the permissions that it was issued with. */
  isOutdated(repo: string, token: string): Promise<boolean>;
  /** Refuses a repository that these credentials were not given. */
  confirmAccess(repo: string): Promise<unknown>;
  /** Where the API describes the account that they write as. */
  accountPath(): Promise<string>;
}

export interface AppCredentials extends Credentials {
  confirmAccess(repo: string): Promise<{ permissions: Permissions }>;
  /** A new token that allows only this, and only in this repository. */
  narrowToken(repo: string, permissions: Permissions): Promise<string>;
  /** For what belongs to the App itself, and to no installation. */
  getAsApp(path: string): Promise<GitHubAnswer>;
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
  permissions: Permissions;
}

/** An account has at most one installation of an App, so one token serves all of an owner's repositories. */
export function appCredentials({ appId, privateKey }: GitHubApp, octokit: Octokit): AppCredentials {
  const grants = new Map<string, Promise<Grant>>();
  const ownerOf = (repo: string): string => repo.slice(0, repo.indexOf('/')).toLowerCase();
  const auth = async (): Promise<ReturnType<typeof createAppAuth>> =>
    createAppAuth({ appId, privateKey: await readPrivateKey(privateKey), request: octokit.request });

  async function getAsApp(path: string): Promise<GitHubAnswer> {
    const { token } = await (await auth())({ type: 'app' });
    return octokit.request(`GET ${path}`, { headers: { authorization: `bearer ${token}` } });
  }

  async function findInstallation(repo: string): Promise<{ id: number; permissions: Permissions }> {
    try {
      return parseAnswer(
        installation,
        (await getAsApp(isPattern(repo) ? `/users/${ownerOf(repo)}/installation` : `/repos/${repo}/installation`)).data,
      );
    } catch (error) {
      if (statusOf(error) === 401) throw appRefused(privateKey);
      if (statusOf(error) !== 404) throw error;
      throw new Refusal(
        'not-found',
        `The GitHub App cannot see ${repo}. Check the name, or install the App on that repository.`,
      );
    }
  }

  async function mint(repo: string, narrowing: object = {}): Promise<Grant> {
    const { token, expiresAt, permissions } = await (
      await auth()
    )({ type: 'installation', installationId: (await findInstallation(repo)).id, ...narrowing });
    if (typeof token !== 'string') throw new Unavailable("GitHub's answer held no token.");
    return { token, expiresAt: Date.parse(expiresAt), permissions };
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

  async function isOutdated(repo: string, used: string): Promise<boolean> {
    const grant = await grants.get(ownerOf(repo))?.catch(() => undefined);
    if (grant?.token !== used) return true;
    return missingPermissions(grant.permissions, (await findInstallation(repo)).permissions).length > 0;
  }

  const accountPath = async (): Promise<string> =>
    `/users/${encodeURIComponent(`${parseAnswer(app, (await getAsApp('/app')).data).slug}[bot]`)}`;
  const narrowToken = async (repo: string, permissions: Permissions): Promise<string> =>
    (await mint(repo, { repositoryNames: [repo.replace(/.*\//, '')], permissions })).token;

  return { token, isOutdated, confirmAccess: findInstallation, accountPath, narrowToken, getAsApp };
}

export function tokenCredentials(secret: Secret): Credentials {
  return {
    token: () => secret.read(),
    isOutdated: async () => false,
    confirmAccess: async () => undefined,
    accountPath: async () => '/user',
  };
}
