// All that the checker may know: what the stand-ins sent and hold, what agents received, and what the API shows.
import type { InboxItem, Subscription, Turn, TurnSummary } from '../../src/client/index.js';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import type { SeenEntry } from '../../src/stand-ins/linear/stand-in.js';

/** Every text that a person writes has one, and the agent's answers repeat it. */
export const markersIn = (text = ''): string[] => [...new Set(text.match(/\[e\d+\]/g))];

export const textOf = (item: InboxItem) =>
  item.type === 'message' ? item.message.text : item.notification.comment?.body;

/** Doorsill's note to a topic's new agent quotes the conversation, and stands for the turn that was cut short. */
export const isNote = (item: InboxItem): boolean => item.type === 'message' && item.message.author === 'doorsill';

export interface Said {
  marker: string;
  /** A `prompt` is written in Linear, a `mention` on GitHub and a `message` in Doorsill. */
  kind: 'prompt' | 'mention' | 'message' | 'comment' | 'review';
  at: number;
  /** For a prompt. */
  sessionId?: string;
  /** Left out if an agent must hear it. */
  isHeard?: 'perhaps' | 'never';
  /** Its webhook was answered 200, and so was any that it depends on. */
  isAccepted?: boolean;
  /** It is meant to wait, for a budget or a deferral. */
  isHeld?: boolean;
}

export interface Offer {
  /** With `isJoining`, its items are only those that have joined it. */
  offered: Turn;
  isJoining?: boolean;
  agent: string;
  at: number;
}

/** Between the agents and the servers, in order. A status of 0 means that no answer came back. */
export type Exchange = Offer | { completed: string; status: number; heard?: string[] };

export interface Deferral {
  turnId: string;
  topicId: string;
  until: number;
  /** Whether the API showed its reason. Left out if it was over before anyone could look. */
  isShown?: boolean;
  /** A stop, a hand-off or a removal may have ended it. */
  isInterrupted: boolean;
}

export type Aspect = 'state' | 'title' | 'headSha';

export interface Pull extends ArtifactView {
  checks?: 'success' | 'failure';
  /** How it stood when the agent subscribed. */
  atFirst: Pick<ArtifactView, 'title' | 'headSha'>;
  /** Those whose last change came by a webhook that was answered 200. */
  accepted: Aspect[];
}

export const noEvidence = () => ({
  said: [] as Said[],
  exchanges: [] as Exchange[],
  /** As people read them, of the topics where the exchanges leave a doubt. */
  turns: [] as (TurnSummary & { topicId: string })[],
  sessions: [] as { id: string; status: string; links: string[]; timeline: SeenEntry[] }[],
  /** The App's comments where it was mentioned. */
  threads: [] as { marker: string; replies: string[] }[],
  /** Those that are watched throughout. */
  pulls: [] as Pull[],
  /** Each topic's own that is open, unless its agent unsubscribed, and who hears of it. */
  ownPulls: [] as { name: string; topicAgent: string; listener?: string }[],
  /** The comments that an agent was told had been made, and those that the providers hold. */
  confirmedWrites: [] as string[],
  storedWrites: [] as string[],
  /** As their agents read them. */
  subscriptions: [] as Subscription[],
  /** As people read them. */
  parked: [] as string[],
  /** What the rival can see. Only people's texts ever name it. */
  rivalsTopics: [] as string[],
  deferrals: [] as Deferral[],
  /** Whether the API showed each pause with its reason. */
  pauses: [] as { agent: string; isShown: boolean }[],
  /** Prompts that a spent budget was to hold until this time. */
  budgets: [] as { marker: string; raisedAt: number }[],
  /** Those that their receiver took. */
  notices: [] as { id: string; isSigned: boolean; askKeys: string[] }[],
  subIssues: [] as { name: string; sessions: number; isEarly: boolean }[],
  /** What a sandboxed agent, or a token that has ended, tried and should have been refused. */
  tries: [] as { what: string; isRefused: boolean }[],
  /** Of the sandboxed agent's repository: whose commit each ref is at, and whose it should be. */
  refs: [] as { name: string; author: string; owner?: string }[],
  pushes: [] as { sha: string; isThere: boolean }[],
  /** What people still wait for. */
  awaited: [] as string[],
  /** Requests that Doorsill answered 500. */
  errors: [] as string[],
});

export type Evidence = ReturnType<typeof noEvidence>;

export const offersIn = (exchanges: Exchange[]): Offer[] => exchanges.filter((one) => 'offered' in one);
