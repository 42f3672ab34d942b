import type { Observation, Writer } from './artifact.js';
import type { Member } from './container.js';
import type { ArtifactCursor, ArtifactTarget, Tally } from './reader.js';
import type { Place } from './writer.js';

export interface CheckLog {
  name: string;
  result: string;
  summary?: string;
  annotations: string[];
  /** The end of the job's log. Null for a check that is not an Actions job, or whose log the App may not read. */
  log: string | null;
}

export interface ReviewThread {
  /** The provider's ID for the thread itself. */
  nodeId: string;
  /** The ID of its first comment, by which people and agents know it. */
  id: string;
  url: string;
  path: string;
  line: number | null;
  outdated: boolean;
  isResolved: boolean;
  /** Set if its last comment is a reply of the app's. */
  lastReply?: Pick<Writer, 'marker' | 'statusId'>;
}

/** Whether a pull request can be merged. With no `mergeState`, the host is still working that out. */
export type MergeReading = Pick<Observation, 'mergeState' | 'conflict' | 'isReviewRequested'> & {
  queue: NonNullable<Observation['queue']>;
};

type Repository = Pick<Place, 'id' | 'repo'>;

/** What the core asks of the provider that holds the code. Each method fails with `Refusal` or `Unavailable`. */
export interface CodeHost {
  hostname: string;
  /** Up to a thousand of the owner's repositories that the app is installed on, less the archived ones. */
  listRepositories(owner: string): Promise<string[]>;
  openPullsFrom(repository: Repository, branch: string): Promise<Member[]>;
  /** Open or not, and perhaps some older ones. */
  pullsOpenedSince(repository: Repository, since: number, tally: Tally): Promise<Member[]>;
  /** For each of the repository's pull requests that has the commit: its author, if it is from a fork and not merged. */
  forkersOfCommit(repository: Repository, sha: string): Promise<Observation['forkedBy'][]>;
  /** For open pull requests of one repository, by cursor ID, in a request for each 25. Any that has ended is left out. */
  readMergeability(cursors: ArtifactCursor[]): Promise<Map<string, MergeReading>>;
  /** Null for a pull request from a fork. */
  readHeadBranch(repo: string, number: number): Promise<string | null>;
  /** Aims an open pull request at another branch. Safe to repeat. */
  setBase(repo: string, number: number, base: string): Promise<void>;
  listReviewThreads(pull: ArtifactTarget): Promise<ReviewThread[]>;
  /** Safe to repeat. */
  resolveThread(repo: string, thread: ReviewThread): Promise<void>;
  /** `vetCommit` throws if what ran on that commit is not to be shown. */
  readCheckLog(repo: string, id: string, vetCommit: (sha: string) => Promise<void>): Promise<CheckLog>;
}
