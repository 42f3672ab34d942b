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

export interface Comment {
  id: string;
  url: string;
  author: string;
  body: string;
  /** Its author may not write to this public repository, so its body is left empty. */
  withheld?: boolean;
  path?: string;
  line?: number;
  diffHunk?: string;
}

export const withheldText = '[withheld: its author has no write access]';

export type Verdict = 'approved' | 'changes_requested' | 'commented' | 'dismissed';

/** What is known of an author, besides a name. It never leaves Doorsill. */
export interface Writer {
  /** The provider's ID for the author. */
  id?: string;
  isBot?: boolean;
  /** The write that the text claims to be. */
  marker?: string;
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
  /** A check run's ID, or `status/<ID>` for a commit status. */
  id: string;
  /** GitHub's own word for it, such as `timed_out` or `cancelled`. */
  detail: string;
}

export interface Checks {
  headSha: string;
  state: Check['state'] | 'none';
  checks: Check[];
}

export type ReadPart = 'whole' | 'checks';

/** A webhook is a partial observation, and a read is a full one. */
export interface Observation {
  /** Tickets rise in the order in which reads began, and `basis` is what the snapshot held then. */
  read?: { part: ReadPart; ticket: number; basis: Partial<Fields> };
  /** When the provider last changed any of `fields`. */
  at: number;
  fields: Partial<Fields>;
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
  /** These two change with no timestamp, so only reads carry them. Each holds for one head. */
  checks?: Checks;
  conflict?: boolean;
}
