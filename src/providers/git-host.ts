import type { Place } from './writer.js';

export type GitOperation = 'read' | 'write';

/** One repository's git, under a credential that allows one operation there. The credential never leaves the server. */
export interface GitRemote {
  /** Ends in `.git`. */
  url: string;
  /** The header. Undefined for a public repository that the app is not installed on. */
  authorization(): Promise<string | undefined>;
  /** The host has refused the credential, so the next one must be new. */
  forgetCredential(): void;
}

/** What the git gateway asks of the provider that holds the code. Each method fails with `Refusal` or `Unavailable`. */
export interface GitHost {
  webUrl: string;
  /** Refuses, with the fix, a repository or `owner/*` for which the operator has not chosen the gateway. */
  confirmOpen(repo: string): Promise<void>;
  /** The address under which commits are shown as the app's. */
  authorEmail(repo: string): Promise<string>;
  /** For a read, the answer may be a few minutes old. */
  locate(repo: string, operation: GitOperation): Promise<Place>;
  remote(place: Place, operation: GitOperation): GitRemote;
  publicRemote(repo: string): GitRemote;
  /** Those on this host that its default branch names. `through` is a repository that the app is installed on. */
  submodulesOf(repo: string, through: string): Promise<string[]>;
  /** Moves an open pull request's branch to a commit that the host has, and refuses if that would drop any commit. */
  addCommits(place: Place, pull: { number: number; branch: string }, sha: string): Promise<void>;
  deleteRef(place: Place, ref: string): Promise<void>;
  /** What to do about the host's reason for refusing a push, where that reason would mislead. */
  adviceOn(reason: string): string | undefined;
}
