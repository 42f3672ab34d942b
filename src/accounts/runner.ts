/** What a runner says of itself. */
export interface RunnerAbout {
  /** For people, such as its machine's name. */
  name?: string;
  /** Names, and patterns such as `acme/*`. */
  repos?: string[];
  profiles?: string[];
}

export interface Runner {
  agent: string;
  id: string;
  name: string | null;
  /** Null if it does not say. */
  repos: string[] | null;
  profiles: string[] | null;
}
