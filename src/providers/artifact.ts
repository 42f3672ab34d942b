export type ArtifactKind = 'issue' | 'pull_request';

/** What people call an artifact now. A rename changes it, so nothing is matched by it. */
export interface Address {
  repo: string;
  number: number;
  url: string;
}

export interface Named {
  id: string;
  name: string;
}

export interface ArtifactState {
  state: 'open' | 'closed' | 'merged';
  /** Why a closed artifact is no longer there. Only Linear's `removed` can be undone. */
  gone?: 'deleted' | 'transferred' | 'removed';
  workflowState?: Named;
}

/** Each has its own timestamp, and follows the newest observation that carries it. */
export interface Fields {
  address: Address;
  state: ArtifactState;
  title: string;
  body: string;
  labels: Named[];
  team: Named;
  head: string;
  base: string;
  draft: boolean;
}

/** Where in a pull request's code a comment points. */
export interface CodePlace {
  path?: string;
  wholeFile?: true;
  /** With `startLine`, the last of a range. */
  line?: number;
  startLine?: number;
  /** `old` numbers the file as it was before the pull request, as for a line that was removed. */
  side?: 'old' | 'new';
  startSide?: 'old' | 'new';
  /** The commit that the lines are numbered in, or that a review judged. */
  commit?: string;
  /** A later push has changed those lines. */
  outdated?: true;
  diffHunk?: string;
}

export interface Comment extends CodePlace {
  id: string;
  url: string;
  author: string;
  body: string;
  /** Its author may not write to this public repository, so its body is left empty. */
  withheld?: boolean;
  /** The ID of the first comment of its thread. */
  replyTo?: string;
}

export const withheldText = '[withheld: its author has no write access]';

/** A link to an image or video that was uploaded to GitHub. It captures the upload's ID. */
export const attachmentLink = /https?:\/\/[\w.:-]{1,260}\/user-attachments\/assets\/([0-9a-f-]{36})/g;

export type Verdict = 'approved' | 'changes_requested' | 'commented' | 'dismissed';

/** What is known of an author, besides a name. It never leaves Doorsill. */
export interface Writer {
  /** The provider's ID for the author. */
  id?: string;
  isBot?: boolean;
  /** The write that the text claims to be. */
  marker?: string;
  /** The status update that it claims to be. */
  statusId?: string;
  /** Set once the provider and our records bear that claim out. */
  agentId?: string;
}

/** Times are epoch milliseconds on the provider's clock. */
export type ObservedComment = Comment & { at: number; by: Writer };
export type ObservedReview = ObservedComment & { verdict: Verdict };

export interface Check {
  name: string;
  state: 'success' | 'failure' | 'pending';
  url: string | null;
  /** A check run's ID, `status/<ID>` for a commit status, `workflow/<ID>` for a workflow run that no job shows, or `expected/<N>`. */
  id: string;
  /** GitHub's own word for it, such as `timed_out` or `cancelled`. A required one that has not reported is `expected`. */
  detail: string;
  /** The base branch's rules ask for it. */
  required?: true;
}

/** It has ended with no verdict, and will have none unless it is run again. */
export function wasCancelled({ detail }: Pick<Check, 'detail'>): boolean {
  return detail === 'cancelled' || detail === 'stale';
}

export function isUnfinished(check: Check): boolean {
  return check.state === 'pending' && !wasCancelled(check);
}

/** The checks that were cancelled, if that is all that keeps these from a verdict. */
export function cancelledOnly({ state, checks }: Checks): Check[] {
  return state === 'pending' && !checks.some(isUnfinished) ? checks.filter(wasCancelled) : [];
}

/** `blocked`: a rule of the base branch is not met. `unstable`: a check that no rule asks for has not passed. */
export type MergeState = 'clean' | 'unstable' | 'blocked' | 'behind' | 'conflict';

/** The merge queue has thrown a pull request out. */
export interface QueueRemoval {
  id: string;
  at: number;
  reason: string;
  /** Those of the queue's own commit, if it had made one. */
  checks?: Checks;
}

/** It holds no pass back, so its `state` is `success`, but it is no evidence either. */
export function hasNoResult({ detail }: Pick<Check, 'detail'>): boolean {
  return detail === 'skipped' || detail === 'neutral';
}

export interface Checks {
  headSha: string;
  state: Check['state'] | 'none';
  checks: Check[];
}

export type ReadPart = 'whole' | 'checks' | 'merge';

/** A webhook is a partial observation, and a read is a full one. */
export interface Observation {
  /** Tickets rise in the order in which reads began, and `basis` is what the snapshot held then. */
  read?: { part: ReadPart; ticket: number; basis: Partial<Fields> };
  /** When the provider last changed any of `fields`. */
  at: number;
  fields: Partial<Fields>;
  /** When the provider says that it was opened, and last closed. `at` can be much later than either. */
  openedAt?: number;
  closedAt?: number;
  /** Who wrote the title and body. */
  opener?: Pick<ObservedComment, 'author' | 'by'>;
  /** The same, if the code comes from a fork. Its diff and its checks' names are then that author's words too. */
  forkedBy?: Pick<ObservedComment, 'author' | 'by'>;
  /** Whether that author is a stranger. Vetting sets it, and of reads only a whole one can tell. */
  hasStrangersCode?: boolean;
  /** Who changed `fields`. Only a webhook says. */
  changedBy?: Pick<ObservedComment, 'author' | 'by'>;
  /** That was a bot or a stranger, or may have been a stranger. Vetting sets it. */
  isOutsidersChange?: boolean;
  comments?: ObservedComment[];
  reviews?: ObservedReview[];
  /** These change with no timestamp, so only reads carry them. Each holds for one head. */
  checks?: Checks;
  conflict?: boolean;
  mergeState?: MergeState;
  isReviewRequested?: boolean;
  /** Only a read of the part `merge` has it. */
  queue?: { headSha: string; isQueued: boolean; removal?: QueueRemoval };
}
