/** What an endpoint says, before a fault has had its way with it. */
export interface Answer {
  status: number;
  body: object;
  headers?: Record<string, string | number>;
}

export interface MutationContext {
  /** Check the input, store nothing, and answer `success: false`. */
  unsuccessful: boolean;
}

/** A request that has been read but not applied, so that it can be logged and failed first. */
export interface Call {
  kind: 'token' | 'query' | 'mutation';
  /** `token`, or the root fields. */
  operations: string[];
  /** Headers for any answer to it, read after it has been applied or failed. */
  headers?: () => Record<string, number>;
  apply: (context: MutationContext) => Answer;
}
