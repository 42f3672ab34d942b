import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import type { z } from 'zod';
import { OperatorError } from '../operator-error.js';
import { readEnvFile } from './env-file.js';
import type { SecretSource } from './secrets.js';
import { clientSettings, serverSettings } from './variables.js';

export type Environment = Record<string, string | undefined>;

interface GitHubAppConfig {
  enabled: boolean;
  appId: string;
  privateKey: SecretSource;
}

/** How an operator has set up the Linear side. */
export interface LinearBehaviour {
  status: 'status' | 'link';
  triggers: ('sessions' | 'comments')[];
  /** In lower case. */
  triggerLabel: string | undefined;
}

export interface EpicSettings {
  /** Whether a delegated issue waits for its blockers. An epic's sub-issues always do. */
  waitsForBlockers: boolean;
  /** In lower case. */
  label: string | undefined;
  concurrency: number;
  stacks: boolean;
  /** Each sub-issue needs a session. */
  hasSessions: boolean;
}

export interface Config {
  host: string;
  port: number;
  workerPort: number | undefined;
  publicUrl: string | undefined;
  /** Where a notice's links lead: the public URL, or else this machine. */
  appUrl: string;
  dataDir: string;
  cacheDir: string;
  leaseSeconds: number;
  automaticTurnCap: number;
  turnsPerHour: number;
  writesPerHour: { github: number; linear: number };
  retrySeconds: number[];
  epics: EpicSettings;
  noticeSeconds: number;
  reconcileMinutes: number;
  keepDays: number;
  logLevel: string;
  adminToken: SecretSource;
  databaseUrl: string | undefined;
  temporalAddress: string | undefined;
  temporalUiUrl: string | undefined;
  linear: LinearBehaviour & {
    enabled: boolean;
    apiUrl: string;
    webUrl: string;
    uploadsUrl: string;
    clientId: string;
    clientSecret: SecretSource;
    webhookSecret: SecretSource;
    /** The second OAuth app, for "Sign in with Linear". */
    signIn: { clientId: string; clientSecret: SecretSource } | undefined;
  };
  github: GitHubAppConfig & {
    apiUrl: string;
    webUrl: string;
    webhookSecret: SecretSource;
    reviewer: GitHubAppConfig;
    pat: SecretSource;
    trustedAuthors: string[];
    triggers: ('mentions' | 'label')[];
    triggerLabel: string;
    /** Unless it is `off`, the git gateway is open wherever the App may push. With `on`, it is meant to be everywhere. */
    gateway: 'auto' | 'on' | 'off';
  };
  /** For Temporal's own variables, and for the programs that `start` runs. */
  environment: Record<string, string>;
}

export interface ClientConfig {
  url: string | undefined;
  /** Where a server with these settings would listen. */
  listenUrl: string;
  /** Where `run` clones a repository from. */
  githubUrl: string;
  token: SecretSource;
  /** For `run` alone, so that it can stay in the settings file without shadowing the admin token. */
  agentToken: SecretSource;
  adminToken: SecretSource;
  dataDir: string;
  cacheDir: string;
}

const userPaths = envPaths('doorsill', { suffix: '' });

export function processEnvironment(): Environment {
  return process.env;
}

export function envFilePath(env: Environment = process.env): string {
  return resolve(withoutBlanks(env).DOORSILL_ENV_FILE ?? '.env');
}

/** The process's variables over those of the settings file. Only a file that was named has to exist. */
export function givenSettings(env: Environment = process.env): Environment {
  const variables = withoutBlanks(env);
  const path = envFilePath(env);
  return { ...((variables.DOORSILL_ENV_FILE || existsSync(path)) && readEnvFile(path)), ...variables };
}

export function loadConfig(given: Environment): Config {
  const env = withoutBlanks(given);
  const settings = parse(serverSettings, env);
  return {
    host: settings.DOORSILL_HOST,
    port: settings.DOORSILL_PORT,
    workerPort: settings.DOORSILL_WORKER_PORT,
    publicUrl: settings.DOORSILL_PUBLIC_URL,
    appUrl: settings.DOORSILL_PUBLIC_URL ?? `http://127.0.0.1:${settings.DOORSILL_PORT}`,
    dataDir: resolve(settings.DOORSILL_DATA_DIR ?? userPaths.data),
    cacheDir: userPaths.cache,
    leaseSeconds: settings.DOORSILL_LEASE_SECONDS,
    automaticTurnCap: settings.DOORSILL_AUTOMATIC_TURN_CAP,
    turnsPerHour: settings.DOORSILL_TURNS_PER_HOUR,
    writesPerHour: { github: settings.GITHUB_WRITES_PER_HOUR, linear: settings.LINEAR_WRITES_PER_HOUR },
    retrySeconds: settings.DOORSILL_RETRY_SECONDS,
    epics: epicSettings(settings),
    noticeSeconds: settings.DOORSILL_NOTICE_SECONDS,
    reconcileMinutes: settings.DOORSILL_RECONCILE_MINUTES,
    keepDays: settings.DOORSILL_KEEP_DAYS,
    logLevel: settings.DOORSILL_LOG_LEVEL,
    adminToken: token(env, 'DOORSILL_ADMIN_TOKEN'),
    databaseUrl: settings.DATABASE_URL,
    temporalAddress: settings.TEMPORAL_ADDRESS,
    temporalUiUrl: settings.TEMPORAL_UI_URL,
    linear: linearConfig(env, settings),
    github: githubConfig(env, settings),
    environment: env,
  };
}

export function loadClientConfig(given: Environment): ClientConfig {
  const env = withoutBlanks(given);
  const settings = parse(clientSettings, env);
  return {
    url: settings.DOORSILL_URL,
    listenUrl: `http://127.0.0.1:${settings.DOORSILL_PORT}`,
    githubUrl: settings.GITHUB_WEB_URL,
    token: token(env, 'DOORSILL_TOKEN'),
    agentToken: token(env, 'DOORSILL_AGENT_TOKEN'),
    adminToken: token(env, 'DOORSILL_ADMIN_TOKEN'),
    dataDir: resolve(settings.DOORSILL_DATA_DIR ?? userPaths.data),
    cacheDir: userPaths.cache,
  };
}

function linearConfig(env: Record<string, string>, settings: z.output<typeof serverSettings>): Config['linear'] {
  const clientSecret = secret(env, 'LINEAR_OAUTH_CLIENT_SECRET');
  const webhookSecret = secret(env, 'LINEAR_WEBHOOK_SIGNING_SECRET');
  const clientId = settings.LINEAR_OAUTH_CLIENT_ID ?? '';
  const enabled = allOrNone("the Linear app's settings page", {
    LINEAR_OAUTH_CLIENT_ID: clientId !== '',
    [clientSecret.name]: !('unset' in clientSecret),
    [webhookSecret.name]: !('unset' in webhookSecret),
  });
  if (enabled && !settings.DOORSILL_PUBLIC_URL) {
    throw new OperatorError(
      'DOORSILL_PUBLIC_URL is not set, and Linear needs it for links. ' +
        'Set it, or pass --public-url, to the address at which people reach Doorsill.',
    );
  }
  const { LINEAR_STATUS: status, LINEAR_TRIGGERS: triggers, LINEAR_TRIGGER_LABEL: triggerLabel } = settings;
  if (triggerLabel && !triggers.includes('comments')) {
    throw new OperatorError(
      'LINEAR_TRIGGER_LABEL needs the comment channel. Add comments to LINEAR_TRIGGERS, or unset it.',
    );
  }
  return {
    enabled,
    apiUrl: settings.LINEAR_API_URL,
    webUrl: settings.LINEAR_WEB_URL,
    uploadsUrl: settings.LINEAR_UPLOADS_URL,
    clientId,
    clientSecret,
    webhookSecret,
    signIn: signInConfig(env, settings),
    status,
    triggers,
    triggerLabel,
  };
}

function epicSettings(settings: z.output<typeof serverSettings>): EpicSettings {
  const [label, hasSessions] = [settings.LINEAR_EPIC_LABEL, settings.LINEAR_TRIGGERS.includes('sessions')];
  if (label && !hasSessions)
    throw new OperatorError('LINEAR_EPIC_LABEL needs agent sessions. Add sessions to LINEAR_TRIGGERS, or unset it.');
  return {
    waitsForBlockers: settings.LINEAR_BLOCKERS === 'wait',
    label,
    concurrency: settings.DOORSILL_EPIC_CONCURRENCY,
    stacks: settings.DOORSILL_EPIC_STACKING === 'on',
    hasSessions,
  };
}

function signInConfig(env: Environment, settings: z.output<typeof serverSettings>): Config['linear']['signIn'] {
  const { LINEAR_SIGN_IN_CLIENT_ID: clientId = '', LINEAR_OAUTH_CLIENT_ID: agentsId } = settings;
  const clientSecret = secret(env, 'LINEAR_SIGN_IN_CLIENT_SECRET');
  const isSet = { LINEAR_SIGN_IN_CLIENT_ID: clientId !== '', [clientSecret.name]: !('unset' in clientSecret) };
  if (!allOrNone("the sign-in app's settings page in Linear", isSet)) return undefined;
  if (agentsId && agentsId !== clientId) return { clientId, clientSecret };
  throw new OperatorError(
    agentsId
      ? "LINEAR_SIGN_IN_CLIENT_ID must be a second OAuth app's. Signing in with the agent's own could revoke its token."
      : 'LINEAR_SIGN_IN_CLIENT_ID needs the Linear app, whose workspace it admits. Run `doorsill setup`, or unset it.',
  );
}

function githubConfig(env: Record<string, string>, settings: z.output<typeof serverSettings>): Config['github'] {
  const privateKey = secret(env, 'GITHUB_APP_PRIVATE_KEY');
  const webhookSecret = secret(env, 'GITHUB_WEBHOOK_SECRET');
  const appId = settings.GITHUB_APP_ID ?? '';
  const enabled = allOrNone("the GitHub App's settings page", {
    GITHUB_APP_ID: appId !== '',
    [privateKey.name]: !('unset' in privateKey),
    [webhookSecret.name]: !('unset' in webhookSecret),
  });
  if (settings.GITHUB_TRIGGERS.length > 0 && !(enabled && settings.DOORSILL_PUBLIC_URL)) {
    const lack = enabled ? 'DOORSILL_PUBLIC_URL, for its links' : 'the GitHub App';
    throw new OperatorError(`GITHUB_TRIGGERS needs ${lack}. Run \`doorsill setup\`, or unset it.`);
  }
  const second = {
    appId: settings.GITHUB_REVIEW_APP_ID ?? '',
    privateKey: secret(env, 'GITHUB_REVIEW_APP_PRIVATE_KEY'),
  };
  const reviews = allOrNone("the reviewing App's settings page", {
    GITHUB_REVIEW_APP_ID: second.appId !== '',
    [second.privateKey.name]: !('unset' in second.privateKey),
  });
  return {
    enabled,
    appId,
    privateKey,
    webhookSecret,
    apiUrl: settings.GITHUB_API_URL,
    webUrl: settings.GITHUB_WEB_URL,
    reviewer: { ...second, enabled: reviews },
    pat: token(env, 'GITHUB_PAT'),
    trustedAuthors: settings.GITHUB_TRUSTED_AUTHORS,
    triggers: settings.GITHUB_TRIGGERS,
    triggerLabel: settings.GITHUB_TRIGGER_LABEL,
    gateway: settings.GITHUB_GATEWAY,
  };
}

/** Half an app is a mistake that would otherwise show only at the first webhook. */
function allOrNone(whereToLook: string, isSet: Record<string, boolean>): boolean {
  const names = Object.keys(isSet);
  const missing = names.filter((name) => !isSet[name]);
  if (missing.length === 0 || missing.length === names.length) return missing.length === 0;
  throw new OperatorError(missing.map((name) => `${name} is not set. Copy it from ${whereToLook}.`).join('\n'));
}

export function secret(env: Environment, name: string): SecretSource {
  const value = env[name];
  const file = env[`${name}_FILE`];
  if (value && file) throw new OperatorError(`${name} and ${name}_FILE are both set. Unset one of them.`);
  if (value) return { name, value: () => value };
  return file ? { name, file: resolve(file) } : { name, unset: true };
}

function token(env: Record<string, string>, name: string): SecretSource {
  if (/[^!-~]/.test(env[name] ?? '')) {
    throw new OperatorError(`${name} travels in a header, so it must be printable ASCII with no spaces.`);
  }
  return secret(env, name);
}

/** No message quotes a value: `DATABASE_URL` holds a password, and any setting can have a secret pasted into it. */
function parse<Schema extends z.ZodType>(schema: Schema, env: Record<string, string>): z.output<Schema> {
  const result = schema.safeParse(env);
  if (result.success) return result.data;
  const faults = new Set(result.error.issues.map(({ path, message }) => `${path.join('.')} ${message}`));
  throw new OperatorError([...faults].join('\n'));
}

function withoutBlanks(env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

export function serviceNotSet(name: string, service: string): OperatorError {
  return new OperatorError(`${name} is not set. Set it, or use \`doorsill start\`, which runs a local ${service}.`);
}
