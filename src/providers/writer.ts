import type { ArtifactKind } from './artifact.js';
import type { Provider } from './provider.js';

/** A repository or a team. */
export interface Place {
  provider: Provider;
  id: string;
  repo: string;
  defaultBranch?: string;
  isPublic?: boolean;
}

interface On {
  artifactId: string;
  kind: ArtifactKind;
  number: number;
}

export interface InlineComment {
  path: string;
  line: number;
  body: string;
}

export type WriteRequest = { provider: Provider; repo: string; body: string } & (
  | { make: 'issue'; placeId: string; title: string; project?: string; parentId?: string; blockerIds?: string[] }
  | { make: 'pull_request'; placeId: string; title: string; head: string; base: string; draft: boolean }
  | { make: 'comment'; on: On; replyTo?: string }
  | { make: 'review'; on: On; verdict: 'approve' | 'request_changes' | 'comment'; comments: InlineComment[] }
);

export interface Write {
  id: string;
  agent: string;
  request: WriteRequest;
}

/** What was made, and the artifact that it is or is on. */
export interface Written extends On {
  url: string;
  /** An open pull request with the same head and base was there already. */
  existed?: boolean;
}

export interface ForgeWriter {
  locatePlace(repo: string): Promise<Place>;
  /** What an earlier call for this write made, if it made anything. `since` is when the write was asked for. */
  find(write: Write, since: Date): Promise<Written | undefined>;
  /**
   * Calls `claim` after its reads, and just before the call that writes. That call must begin by the time which `claim`
   * returns, on the clock of `performance`, unless the provider knows a repeat itself.
   */
  create(write: Write, claim: () => Promise<number>): Promise<Written>;
  /** How long after a call of unknown outcome `find` can be believed. Zero where the provider knows a repeat itself. */
  settleMs: number;
}

/** What a write's workflow ends with. */
export type FinishedWrite = Written & { subscriptionId?: string };
