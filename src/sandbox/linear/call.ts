/** What an endpoint says, before a fault has had its way with it. */
export interface Answer {
  status: number;
  body: object;
  headers?: Record<string, string | number>;
}

/** A request that has been read but not applied, so that it can be logged and failed first. */
export interface Call {
  kind: 'token' | 'query' | 'mutation';
  /** `token`, or the root fields. */
  operations: string[];
  apply: (options: { unsuccessful: boolean }) => Answer;
}
