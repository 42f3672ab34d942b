// What the runner must know of a particular agent, beyond what ACP says of all of them.
import type { RequestError, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Environment, ToolKind } from '../options.js';
import type { Amounts, PromptTokens } from '../usage.js';

export const mcpServerName = 'doorsill';

/** What an agent tells the runner, with each agent's extensions put in common terms. */
export type AgentEvent =
  | { is: 'update'; update: SessionUpdate }
  /** The words of the program, not of its model. They go to the log, and never into a reply. */
  | { is: 'notice'; text: string }
  /** A line that the runner could not read. */
  | { is: 'unread'; line: string }
  | { is: 'tool-output'; toolCallId: string; text: string }
  /** The work has failed, however the agent goes on to end the turn. With no cause, its last message is the cause. */
  | { is: 'failure'; cause?: string }
  | { is: 'working' | 'idle' }
  | { is: 'background'; tasks: number }
  | { is: 'login'; isMissing: boolean }
  /** What the whole session has used so far. */
  | { is: 'totals'; totals: Amounts }
  | { is: 'model'; name: string }
  /** When a usage limit that has been reached is lifted, in milliseconds since 1970. With no time, none is known. */
  | { is: 'limit'; resetsAt?: number };

/** Why a model cannot work. `unclear` is for a sign that the agent also gives when one request is at fault. */
export type Outage = 'credit' | 'limit' | 'away' | 'unclear';

/** The npm package that was tested, which the short name installs. */
export interface Release {
  package: string;
  version: string;
  /** The oldest major version of Node that runs it. */
  node: number;
  /** A script of the package's that puts its program in place. */
  installScript?: string;
  /** An installation on PATH is used instead, since it has written the user's logins and sessions. */
  yieldsToPath?: true;
}

/** What it needs in a sandbox, where the user's home and variables are hidden. */
export interface SandboxNeeds {
  variables: RegExp;
  /** Its makers' own, for its models and to renew its login. Any base URL in its variables or settings is added. */
  hosts: string[];
  /** Each is at `~/under/path`, unless the variable `movedBy` names another folder in place of `~/under`. */
  files: { under?: string; path: string; movedBy?: string; isLogin?: true; keys?: string[] }[];
  /** For one whose own sandbox does not start inside ours: the session mode that has none, in which it asks nobody. */
  openMode?: string;
}

/** For files that are all in one folder. The first is the login. */
export function filesUnder(
  under: string,
  movedBy: string,
  login: string,
  ...settings: string[]
): SandboxNeeds['files'] {
  return [{ under, movedBy, path: login, isLogin: true }, ...settings.map((path) => ({ under, movedBy, path }))];
}

/** For an agent that can use any of these. */
export const commonModels = {
  variables: '(ANTHROPIC|OPENAI|OPENROUTER|GEMINI|GOOGLE|GOOGLE_GENERATIVE_AI)_(API_KEY|BASE_URL)',
  hosts: ['api.anthropic.com', 'api.openai.com', 'openrouter.ai', 'generativelanguage.googleapis.com'],
};

export interface KnownAgent {
  program: string;
  arguments: string[];
  release?: Release;
  /** Its `agentInfo.name`, by which it is known under any command. */
  greetsAs: string;
  inSandbox: SandboxNeeds;
  /** Who decides on its tool calls in its own default mode. */
  decidesByDefault?: string;
  /** The session modes in which it asks before a call that `allow` does not cover, best first. */
  askingModes?(allow: readonly ToolKind[]): string[];
  /** The same, for an agent that has a setting in place of a mode. */
  askingEnvironment?(allow: readonly ToolKind[], environment: Environment): Environment;
  /** Lets it work in these directories too, for an agent that does not take ACP's `additionalDirectories`. */
  withDirectories?(directories: string[], environment: Environment): Environment;
  /** What it does without asking, even then. */
  runsUnasked?: string;
  /** The `_meta` of a request that opens a session. */
  sessionMeta?: Record<string, unknown>;
  /** Whether its word that it has no login is worth acting on. */
  reportsLogin?(environment: Environment): boolean;
  /** It gives a tool's name only as the title of a call's first update. */
  namesToolInTitle?: true;
  /** It can accept a steer in the last moment of a turn, and end the turn without showing it to the model. */
  dropsLateSteers?: true;
  /** The tokens that it gives for a prompt are those of the last request to the model. */
  countsLastRequestOnly?: true;
  /** Its count of tokens, with the cache's apart from the input, and reasoning within the output. */
  standardUsage?(usage: PromptTokens): PromptTokens;

  // These four go by marks that no other agent makes, so they are tried on every agent.
  /** What an update means, if that is not just what ACP says. */
  readUpdate?(update: SessionUpdate): AgentEvent[] | undefined;
  readNotification?(method: string, params: unknown): AgentEvent[] | undefined;
  /** The outage that an error in answer to a prompt is a sign of. */
  readError?(error: RequestError): Outage | undefined;
  /** Whether this is a call to Doorsill's MCP server, by a mark that its model cannot write. */
  marksOwnTool?(call: ToolCallUpdate): boolean;
}
