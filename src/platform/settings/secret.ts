/** Read it at each use: a secret kept in a file can change, and no copy may reach a log or a workflow. */
export interface Secret {
  /** The setting that supplies it, for messages. */
  name: string;
  /** Throws `Unavailable` while it has never had a value. */
  read(): Promise<string>;
}
