// What the runner needs of a way to attach an agent, and what it gives in return.
import type { Question, Topic, Turn } from '../client/index.js';
import type { TurnLog } from './turn-log.js';

export interface Workspace {
  directory: string;
  git?: { repo: string; branch: string; base: string };
}

export interface Opening {
  topic: Topic;
  workspace: Workspace;
  attempt: number;
  log: TurnLog;
  signal: AbortSignal;
}

export interface Assignment {
  turn: Turn;
  /** The turn's prompt, with what the runner has to add. It opens with our own words. */
  prompt: string;
  log: TurnLog;
  signal: AbortSignal;
  history(): Promise<string | null>;
  /** The value of the option that a person chose, if they chose one. */
  ask(question: Question, signal: AbortSignal): Promise<string | undefined>;
}

/** An agent at work on one topic, one turn at a time. */
export interface Conversation {
  readonly alive: boolean;
  /** Resolves with the reply, which may be blank. Rejects promptly when the assignment's signal aborts. */
  answer(assignment: Assignment): Promise<string>;
  /** Resolves when its processes have ended. */
  close(): Promise<void>;
}

export interface Driver {
  /** Throws a `RunnerError` if it can tell, before any work is leased, that the agent will not run. */
  check(directory: string, signal: AbortSignal): Promise<void>;
  open(opening: Opening): Promise<Conversation>;
}
