import { generateKeyPair, randomBytes, verify } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';
import { timestamp, wallSeconds } from './clock.js';
import { common } from './permissions.js';
import type { App, AppPermissions, Installation, Repository, User } from './records.js';
import { Refusal } from './refusal.js';
import { permissionOf } from './repositories.js';
import { getOrCreate, PEOPLE, type World } from './world.js';

const TOKEN_LIFE_MS = 3_600_000;
const JWT_LIFE_SECONDS = 600;

const jwtClaims = z.object({ iss: z.coerce.string(), iat: z.int(), exp: z.int() });

// A key pair costs more than most tests do, so the stand-ins of one process share theirs.
const keyPairs = new Map<string, ReturnType<typeof newKeyPair>>();

/** Who holds a token: a person, or an App's bot within one installation. */
export interface Caller {
  user: User;
  installation?: Installation;
  /** An installation token keeps what it was issued with, less what has been withdrawn since. */
  permissions?: AppPermissions;
  /** Those that its token was narrowed to. */
  repositories?: Repository[];
}

/** What an installation token was issued for. */
export interface Scope {
  permissions: AppPermissions;
  repositories?: Repository[];
}

/** Issues credentials and checks them. */
export class Access {
  readonly pat = `ghp_${randomBytes(18).toString('hex')}`;
  readonly issuedTokens: string[] = [];
  readonly #world: World;
  readonly #keys = new Map<string, { app: App; publicKey: string }>();
  readonly #tokens = new Map<string, Scope & { installation: Installation; expiresAt: number }>();

  constructor(world: World) {
    this.#world = world;
  }

  async createKey(app: App): Promise<{ appId: string; privateKey: string }> {
    const { publicKey, privateKey } = await getOrCreate(keyPairs, app.slug, newKeyPair);
    this.#keys.set(String(app.id), { app, publicKey });
    return { appId: String(app.id), privateKey };
  }

  issueToken(installation: Installation, scope: Scope): { token: string; expires_at: string } {
    const token = `ghs_${randomBytes(18).toString('hex')}`;
    const expiresAt = Date.now() + TOKEN_LIFE_MS;
    this.#tokens.set(token, { installation, ...scope, expiresAt });
    this.issuedTokens.push(token);
    return { token, expires_at: timestamp(expiresAt) };
  }

  revokeTokens(): void {
    this.#tokens.clear();
  }

  caller(token: string): Caller {
    if (token === this.pat) return { user: this.#world.user(PEOPLE.patOwner) };
    const issued = this.#tokens.get(token);
    if (!issued || issued.expiresAt <= Date.now() || !this.#world.installations.has(issued.installation)) {
      throw new Refusal(401, token ? 'Bad credentials' : 'Requires authentication');
    }
    const { installation } = issued;
    const permissions = common(issued.permissions, installation.permissions);
    return { user: this.#world.bot(installation.app), installation, permissions, repositories: issued.repositories };
  }

  /** The App that signed a JWT. Octokit looks for the wording of the refusals about time. */
  app(jwt: string): App {
    const [header = '', payload = '', signature = ''] = jwt.split('.');
    const claims = readClaims(payload);
    const key = claims && this.#keys.get(claims.iss);
    const signed = Buffer.from(`${header}.${payload}`);
    if (!key || !verify('sha256', signed, key.publicKey, Buffer.from(signature, 'base64url'))) {
      throw new Refusal(401, 'A JSON web token could not be decoded');
    }
    const now = wallSeconds();
    if (claims.iat > now) {
      throw new Refusal(
        401,
        "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
      );
    }
    if (claims.exp <= now) {
      throw new Refusal(
        401,
        "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
      );
    }
    if (claims.exp > now + JWT_LIFE_SECONDS)
      throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
    return key.app;
  }
}

export function canSee({ user, installation, repositories }: Caller, repository: Repository): boolean {
  if (!installation) return permissionOf(repository, user) !== 'none';
  return installation.repositories.has(repository) && (repositories?.includes(repository) ?? true);
}

/** The private key is PKCS#1, like the file that GitHub hands out. */
function newKeyPair(): Promise<{ publicKey: string; privateKey: string }> {
  return promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  });
}

function readClaims(payload: string): z.infer<typeof jwtClaims> | undefined {
  try {
    return jwtClaims.parse(JSON.parse(Buffer.from(payload, 'base64url').toString()));
  } catch {
    return undefined;
  }
}
