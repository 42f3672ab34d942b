export interface User {
  id: string;
  name: string;
  email: string;
  url: string;
}

export interface Team {
  id: string;
  key: string;
  name: string;
  createdAt: string;
  updatedAt: string;
}

export interface WorkflowState {
  id: string;
  color: string;
  name: string;
  type: string;
}

export interface Label {
  id: string;
  color: string;
  name: string;
  createdAt: string;
  updatedAt: string;
}

export interface Project {
  id: string;
  name: string;
  url: string;
  teams: Team[];
}

/** Live: an update changes the object that `createIssue` returned. */
export interface Issue {
  id: string;
  identifier: string;
  previousIdentifiers: string[];
  number: number;
  title: string;
  description: string | null;
  url: string;
  sortOrder: number;
  team: Team;
  state: WorkflowState;
  project: Project | null;
  labels: Label[];
  creator: User;
  createdAt: string;
  updatedAt: string;
  addedToTeamAt: string;
  addedToProjectAt: string | null;
  archivedAt: string | null;
  trashed: true | null;
}

export interface Comment {
  id: string;
  body: string;
  /** Null for a comment on a document. */
  issue: Issue | null;
  user: User | null;
  parent: Comment | null;
  isArtificialAgentSessionRoot: boolean;
  createdAt: string;
  updatedAt: string;
}

export interface Activity {
  id: string;
  content: { type: string; body?: string; action?: string; parameter?: string; result?: string | null };
  signal?: string | null;
  signalMetadata?: Record<string, unknown> | null;
  ephemeral?: boolean | null;
}

export interface ExternalUrl {
  label: string;
  url: string;
}

export interface PlanStep {
  content: string;
  status: string;
}

export interface Session {
  id: string;
  status: string;
  creator: User;
  /** The root of the session's thread, which also says what issue it is on. */
  comment: Comment;
  activities: Activity[];
  externalUrls: ExternalUrl[];
  plan: PlanStep[] | null;
  createdAt: string;
  updatedAt: string;
}
