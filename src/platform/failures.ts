export type RefusalKind = 'invalid' | 'unauthenticated' | 'forbidden' | 'not-found' | 'conflict';

/** Asking again cannot help. The API answers 4xx, and an activity is not retried. */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    message: string,
  ) {
    super(message);
  }
}

/** Something Doorsill depends on cannot serve now. The API answers 503, and an activity is retried. */
export class Unavailable extends Error {
  constructor(
    message: string,
    /** How long the other side asked us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Something answers and stores nothing. The message gives the cause with no path or address, so anyone may read it. */
export class NotStoring extends Unavailable {}

/** The caller has had its share for now. The API answers 429. */
export class OverBudget extends Unavailable {}

/** For `catch`: a refusal gives `fallback`, and any other failure stands. */
export function ifRefused<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof Refusal) return fallback;
    throw error;
  };
}

/** Part of a result that a provider may have failed to give. */
export interface MayRetry {
  /** Set if the failure may pass: how long the provider asked to be left alone. */
  retryAfterMs?: number;
}

/** How long the other side wants to be left alone. Undefined if asking again would not help. */
export function retryAfterMsOf(error: unknown): number | undefined {
  return error instanceof Unavailable ? (error.retryAfterMs ?? 0) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
