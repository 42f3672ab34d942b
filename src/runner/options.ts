import type { ToolKind } from '../platform/shared/tool-kinds.js';

export { type ToolKind, toolKinds } from '../platform/shared/tool-kinds.js';

export type Environment = Record<string, string | undefined>;

/** A pino logger is one. */
export type RunnerLog = Record<'info' | 'warn', (fields: object, message: string) => void>;

export const shortNames = ['claude', 'codex', 'opencode', 'gemini', 'goose'] as const;

export interface AcpOptions {
  /** A shell command. */
  acp: string;
  /** Tool calls of these kinds go ahead without a person. */
  allow?: readonly ToolKind[];
  /** Which of the agent's login methods to use if it asks for one. */
  authMethod?: string;
}

export interface ExecOptions {
  /** A shell command, run once a turn. */
  exec: string;
  /** False for a command that has a memory of its own. */
  history?: boolean;
}

/** How the agent is set up. `instructions` is the path of a file, which is read before each turn. */
export interface ProfileOptions {
  model?: string;
  effort?: string;
  instructions?: string;
}

export interface RepoOptions {
  /** `owner/name`, or `owner/*`. */
  name: string;
  /** The operator's clone. Without one, the runner clones `url` when it is first needed. */
  path?: string;
  /** A `*` in it stands for the repository's name. */
  url?: string;
  /** The operator gave no `url`, so it is the code host's, and the git gateway may stand in for it. */
  hasUsualUrl?: boolean;
  /** Paths in the clone that git does not bring, such as `.env`. */
  copy?: string[];
  /** Shell commands, run in a worktree when it is new and before it is removed. */
  setup?: string;
  teardown?: string;
}

export interface SandboxOptions {
  /** What the agent may reach, besides Doorsill and its model. */
  hosts: string[];
  /** What it may read, although it is in a hidden place. */
  read: string[];
  /** Doorsill's own data and settings on this machine. */
  secrets: string[];
  /** The operator named `directory`, so all topics work there. Otherwise each has a folder of its own. */
  sharesDirectory: boolean;
}

export interface RunnerOptions extends ProfileOptions {
  /** With no trailing slash. */
  url: string;
  token: string;
  agent: AcpOptions | ExecOptions;
  /** What the agent inherits, less Doorsill's secrets. */
  environment: Environment;
  /** If given, the agent inherits only these variables and the basics. */
  inherits?: string[];
  /** Where the agent works, unless there are `repos`. */
  directory: string;
  /** Holds a directory for each server and agent. */
  stateDir: string;
  log: RunnerLog;
  repos?: RepoOptions[];
  sandbox?: SandboxOptions;
  profiles?: Record<string, ProfileOptions>;
  concurrency?: number;
  timeLimitSeconds?: number;
  keepWarmSeconds?: number;
}

export const defaults = { concurrency: 4, timeLimitSeconds: 3600, keepWarmSeconds: 600 } as const;
