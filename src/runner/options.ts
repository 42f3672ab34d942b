export type Environment = Record<string, string | undefined>;

/** A pino logger is one. */
export type RunnerLog = Record<'info' | 'warn', (fields: object, message: string) => void>;

/** The kinds that ACP sorts tool calls into. */
export const toolKinds = [
  'read',
  'search',
  'think',
  'fetch',
  'edit',
  'move',
  'delete',
  'execute',
  'switch_mode',
  'other',
] as const;
export type ToolKind = (typeof toolKinds)[number];

export const wellKnownAgents: ReadonlyMap<string, string> = new Map([
  ['gemini', 'gemini --acp'],
  ['claude', 'npx --yes @agentclientprotocol/claude-agent-acp'],
  ['codex', 'npx --yes @agentclientprotocol/codex-acp'],
  ['opencode', 'opencode acp'],
  ['goose', 'goose acp'],
]);

export interface AcpOptions {
  /** A shell command, or the name of a well-known agent. */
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

export interface RunnerOptions {
  /** With no trailing slash. */
  url: string;
  token: string;
  agent: AcpOptions | ExecOptions;
  /** What the agent inherits, less Doorsill's secrets. */
  environment: Environment;
  /** Where the agent works, unless there is a `repo`. */
  directory: string;
  /** Holds a directory for each server and agent. */
  stateDir: string;
  log: RunnerLog;
  repo?: { path: string; github?: string };
  concurrency?: number;
  timeLimitSeconds?: number;
  keepWarmSeconds?: number;
}

export const defaults = { concurrency: 4, timeLimitSeconds: 3600, keepWarmSeconds: 600 } as const;
