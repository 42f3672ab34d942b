// All that the checker may know: what the stand-ins sent, and what agents and providers received.
import type { Subscription, Turn } from '../../src/client/index.js';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import type { SeenEntry } from '../../src/stand-ins/linear/stand-in.js';

/** Every text that a person writes has one, and the agent's answers repeat it. */
export const markersIn = (text = ''): string[] => [...new Set(text.match(/\[e\d+\]/g))];

export interface Said {
  marker: string;
  kind: 'prompt' | 'comment' | 'review';
  /** For a prompt. */
  sessionId?: string;
}

/** Between the runner and the server, in order. A status of 0 means that no answer came back. */
export type Exchange = { offered: Turn } | { completed: string; status: number };

export interface Evidence {
  said: Said[];
  exchanges: Exchange[];
  sessions: { id: string; status: string; links: number; timeline: SeenEntry[] }[];
  /** `atFirst` is how it stood when the agent subscribed. */
  pulls: (ArtifactView & { checks?: 'success' | 'failure'; atFirst: Pick<ArtifactView, 'title' | 'headSha'> })[];
  /** The comments that the agent was told had been made, and those that the providers hold. */
  writes: { confirmed: string[]; stored: string[] };
  /** As the agent reads them. */
  subscriptions: Subscription[];
  /** As people read them. */
  parked: string[];
  /** What a second agent can see. Only people's texts ever name it. */
  rivalsTopics: string[];
}
