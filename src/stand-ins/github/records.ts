/** A bigint only past 2^53, which is also how Octokit parses it. */
export type Id = number | bigint;
export type Json = Record<string, unknown>;

export interface Identified {
  id: Id;
  nodeId: string;
}

export interface User extends Identified {
  login: string;
  webhookLogin: string;
  type: 'User' | 'Bot' | 'Organization';
  /** The App whose bot this is. */
  app?: App;
}

export type AppPermissions = Partial<
  Record<
    'metadata' | 'contents' | 'issues' | 'pull_requests' | 'checks' | 'statuses' | 'actions' | 'workflows',
    'read' | 'write'
  >
>;

export interface App {
  id: number;
  slug: string;
  permissions: AppPermissions;
  events: string[];
  webhookUrl?: string;
}

export interface Installation {
  id: number;
  app: App;
  owner: User;
  repositories: Set<Repository>;
  /** What its owner has accepted, which can be less than the App now asks for. */
  permissions: AppPermissions;
  events: string[];
  /** Replaces fields in what the API says of it. */
  reported?: Json;
}

export type Permission = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';
export type Association = 'OWNER' | 'MEMBER' | 'COLLABORATOR' | 'CONTRIBUTOR' | 'NONE';

export interface Repository extends Identified {
  owner: User;
  name: string;
  private: boolean;
  fork: boolean;
  createdAt: string;
  collaborators: Map<User, { permission: Permission; association: Association }>;
  branches: Map<string, string>;
  resolveBranch?: (name: string) => string | undefined;
  /** The bare git repository behind it, if it has one. */
  gitDirectory?: string;
  commits: Map<string, Commit>;
  /** By number. Deleted and transferred issues stay, since their numbers still answer. */
  artifacts: Map<number, Artifact>;
  /** By `owner:branch`, with the owner in lower case. */
  pullsByHead: Map<string, PullRequest[]>;
  /** By ID. */
  checkRuns: Map<string, CheckRun>;
  workflowIds: Map<string, Id>;
  /** By branch. */
  protections: Map<string, Protection>;
}

/** What a branch asks of a pull request into it. */
export interface Protection {
  checks?: string[];
  /** It must be up to date. With no required check, GitHub ignores this. */
  strict?: boolean;
  approvals?: number;
  /** It is the older branch protection, and no ruleset. */
  classic?: boolean;
}

/** An issue or a pull request. Its own IDs are the in both cases; a pull request has a second pair. */
export interface Artifact extends Identified {
  repository: Repository;
  number: number;
  title: string;
  body: string;
  user: User | null;
  labels: string[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  comments: Comment[];
  pull?: Pull;
  deleted?: boolean;
  transferredTo?: Artifact;
}

export type PullRequest = Artifact & { pull: Pull };

export interface Pull extends Identified {
  head: { repository: Repository; branch: string; sha: string };
  base: { branch: string; sha: string };
  draft: boolean;
  mergeable: boolean | null;
  /** Someone has asked since it was forgotten, so the next to ask has the answer, if real git can give one. */
  isBeingWorkedOut?: boolean;
  isBehind?: boolean;
  requestedReviewers: User[];
  isQueued?: boolean;
  queueRemovals: (Identified & { createdAt: string; reason: string; sha: string })[];
  merge?: { sha: string; by: User | null };
  reviews: Review[];
  /** Those of pending reviews too. */
  inlineComments: InlineComment[];
}

export interface Comment extends Identified {
  user: User | null;
  body: string;
  createdAt: string;
}

export type Verdict = 'approved' | 'changes_requested' | 'commented';

export interface Review extends Identified {
  user: User | null;
  body: string;
  state: Verdict | 'pending' | 'dismissed';
  sha: string;
  submittedAt?: string;
}

export interface InlineComment extends Comment {
  review: Review;
  path: string;
  /** The last, of a range. Absent from a comment on a whole file. */
  line?: number;
  startLine?: number;
  /** `LEFT` is the old version of the file. */
  side?: 'LEFT' | 'RIGHT';
  startSide?: 'LEFT' | 'RIGHT';
  diffHunk?: string;
  outdated: boolean;
  /** The first comment of its thread. */
  inReplyTo?: Id;
  /** Of a first comment: its thread is resolved. */
  isResolved?: boolean;
}

export interface Commit {
  repository: Repository;
  sha: string;
  /** Those that have had it as their head. */
  pulls: Set<PullRequest>;
  suites: CheckSuite[];
  statuses: CommitStatus[];
}

export interface CheckSuite extends Identified {
  commit: Commit;
  app: App;
  /** Only GitHub Actions has workflow runs. */
  workflowRun?: Identified & { name: string; workflowId: Id; event: string; attempt: number };
  runs: CheckRun[];
  /** A workflow that ended before any job began has a conclusion of its own. */
  conclusion?: Conclusion;
  createdAt: string;
  updatedAt: string;
}

export type CheckStatus = 'queued' | 'in_progress' | 'waiting' | 'requested' | 'pending' | 'completed';
export type Conclusion =
  | 'success'
  | 'neutral'
  | 'skipped'
  | 'failure'
  | 'timed_out'
  | 'action_required'
  | 'startup_failure'
  | 'cancelled'
  | 'stale';

export interface Annotation {
  path: string;
  line: number;
  message: string;
  level?: 'notice' | 'warning' | 'failure';
}

export interface CheckRun extends Identified {
  suite: CheckSuite;
  name: string;
  status: CheckStatus;
  conclusion: Conclusion | null;
  startedAt: string;
  completedAt: string | null;
  summary?: string;
  log?: string;
  annotations?: Annotation[];
}

export interface CommitStatus extends Identified {
  context: string;
  state: 'pending' | 'success' | 'failure' | 'error';
  description: string | null;
  targetUrl: string | null;
  creator: User;
  createdAt: string;
}
