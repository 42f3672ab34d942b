// What the runner needs of a way to attach an agent, and what it gives in return.
import type { Question, Topic, Turn } from '../client/index.js';
import type { Enclosure } from './files-in.js';
import type { Profile } from './profiles.js';
import type { Site } from './site.js';
import type { Steering } from './steering.js';
import type { TurnLog } from './turn-log.js';
import type { TurnUsage } from './usage.js';

export interface WorkspaceRepo {
  repo: string;
  branch: string;
  base: string;
  /** The topic's worktree of it. */
  directory: string;
}

/** What is in a topic's own folder. `scratch` is where an agent works that has no repository among several. */
export const folders = {
  received: 'files',
  output: 'output',
  scratch: 'work',
  // In a sandbox: its home and temporary directory, and the login and settings that the home is given.
  home: 'home',
  temporary: 'tmp',
  seed: 'seed',
} as const;

export interface Workspace {
  /** Where the agent starts. */
  directory: string;
  repos: WorkspaceRepo[];
  /** The topic's own folder, outside every worktree. */
  folder: string;
  profile: Profile;
  /** What the agent calls Doorsill with. In a sandbox it opens only this topic. */
  token: string;
  site: Site;
}

export interface Opening {
  topic: Topic;
  workspace: Workspace;
  attempt: number;
  log: TurnLog;
  signal: AbortSignal;
}

/** What is gathered while a turn runs, and outlasts its agent. */
export interface TurnRecords {
  log: TurnLog;
  steering: Steering;
  usage: TurnUsage;
}

export interface Assignment extends TurnRecords {
  turn: Turn;
  /** The turn's prompt, with what the runner has to add. It opens with our own words. */
  prompt: Enclosure;
  workspace: Workspace;
  signal: AbortSignal;
  /** The turn was leased for work that the agent had begun by itself. If that work is still there, it needs no prompt. */
  isContinuation: boolean;
  /** Called if the agent begins work by itself after this turn. */
  onWake: () => void;
  /** What was said before this turn, or only since the turn `after`. Blank if nothing was. */
  history(after?: string): Promise<Enclosure>;
  /** The value of the option that a person chose, if they chose one. */
  ask(question: Question, signal: AbortSignal): Promise<string | undefined>;
}

/** An agent at work on one topic, one turn at a time. */
export interface Conversation {
  readonly alive: boolean;
  /** It has begun work by itself, which no turn has taken in yet. */
  readonly isAwake?: boolean;
  /** It is awake, or has left something running that will wake it. */
  readonly hasBackgroundWork?: boolean;
  /**
   * Resolves with the reply, which may be blank. Rejects promptly when the assignment's signal aborts, and with a
   * `TurnDeferred` if the work must wait.
   */
  answer(assignment: Assignment): Promise<string>;
  /** Resolves when its processes have ended. */
  close(): Promise<void>;
}

export interface Driver {
  /** Throws a `RunnerError` if it can tell, before any work is leased, that the agent will not run. */
  check(place: Pick<Workspace, 'directory' | 'site'>, profiles: Profile[], signal: AbortSignal): Promise<void>;
  open(opening: Opening): Promise<Conversation>;
}
