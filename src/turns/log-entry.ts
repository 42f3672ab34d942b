import type { Usage } from '../conversations/topic.js';
import type { PlanStep } from '../status/update.js';
import type { TurnState } from './turn.js';

export interface ToolCall {
  kind: 'tool_call';
  title: string;
  status: 'pending' | 'inProgress' | 'completed' | 'failed';
  input?: string;
  output?: string;
  diffs?: { path: string; oldText?: string; newText: string }[];
}

/** An agent's work, kept beside its topic. `output` is what a command printed on its standard error. */
export type LogEntry = { key: string } & (
  { kind: 'reasoning' | 'narration' | 'output'; text: string } | { kind: 'plan'; steps: PlanStep[] } | ToolCall
);

export const logLimits = {
  entriesPerCall: 200,
  entriesPerTurn: 5000,
  characters: 64 * 1024,
  bytes: 16_000_000,
} as const;

export interface LogPage {
  entries: (LogEntry & { version: number })[];
  /** Give it as `page` for the rest. */
  nextPage?: string;
}

export interface TurnSummary {
  id: string;
  agent: string;
  state: TurnState;
  /** The kinds of item that it was the last to hold: `message`, or a notification's `change`. */
  about: string[];
  error: string | null;
  /** Why its agent deferred it. Its state is then `cancelled`. */
  deferral: string | null;
  usage: Usage & { model: string | null };
  startedAt: string;
  endedAt: string | null;
}
