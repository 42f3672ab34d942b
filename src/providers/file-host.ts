import type { StoredFile } from '../platform/shared/files.js';

/** The issue, pull request or comment whose text links to a file. */
export interface FoundIn {
  repo: string;
  number: number;
  /** Left out for the description. */
  commentId?: string;
  isReview?: boolean;
}

export interface FileBytes {
  bytes: AsyncIterable<Uint8Array>;
  /** What the sender says that it is, which may be untrue. */
  claimedType?: string | null;
}

/** A provider's storage for uploads. Each method fails with `Refusal` or `Unavailable`. */
export interface FileHost {
  /** Refuses a link, or a redirect, to any host but the provider's own. */
  open(link: string, foundIn: FoundIn | null, signal: AbortSignal): Promise<FileBytes>;
  /** Resolves with a URL that the provider's Markdown can embed. A repeat leaves a spare copy. */
  upload?(file: StoredFile, bytes: () => AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<string>;
}
