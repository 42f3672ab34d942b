/** What it takes to run Postgres or Temporal on this machine. */
export interface LocalOptions {
  /** Absolute. Created, private to its owner, if it does not exist. */
  dataDir: string;
  /** Where missing programs are installed. Data directories share it. */
  cacheDir: string;
  /** Finds and runs programs. Each child gets only the variables it needs. */
  env: NodeJS.ProcessEnv;
  /** Progress and warnings for a person. */
  report: (line: string) => void;
}
