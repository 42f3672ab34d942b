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
  position: number;
  createdAt: string;
  updatedAt: string;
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
  createdAt: string;
  updatedAt: string;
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
  assignee: User | null;
  delegate: User | null;
  parent: Issue | null;
  /** From 1, which is urgent, to 4. Zero is none. */
  priority: number;
  createdAt: string;
  updatedAt: string;
  addedToTeamAt: string;
  addedToProjectAt: string | null;
  archivedAt: string | null;
  canceledAt: string | null;
  trashed: true | null;
  history: HistoryEntry[];
}

/** For the type `blocks`, `issue` blocks `relatedIssue`. */
export interface Relation {
  id: string;
  type: string;
  issue: Issue;
  relatedIssue: Issue;
  createdAt: string;
  updatedAt: string;
}

/** One update of an issue. Its creation leaves none. */
export interface HistoryEntry {
  id: string;
  /** Null for an automation. */
  actor: User | null;
  addedLabels: Label[] | null;
  fromDelegate: User | null;
  toDelegate: User | null;
  toState: WorkflowState | null;
  createdAt: string;
  updatedAt: string;
}

/** An entry in the app user's inbox. */
export interface Notification {
  id: string;
  type: string;
  issueId: string;
  createdAt: string;
  updatedAt: string;
}

export interface Comment {
  id: string;
  body: string;
  /** Null for a comment on a document. */
  issue: Issue | null;
  user: User | null;
  parent: Comment | null;
  /** The passage of the description that an inline comment is about. */
  quotedText?: string;
  /** An integration that wrote it, in place of a user. */
  botActor?: { type: string; name: string; userDisplayName?: string };
  /** Its author in a synced tool, such as Slack. */
  externalUser?: { id: string; name: string };
  /** Only webhooks carry it. */
  isArtificialAgentSessionRoot: boolean;
  createdAt: string;
  updatedAt: string;
}

export interface Reaction {
  id: string;
  emoji: string;
  user: User;
  /** Exactly one of the two is set. */
  issue: Issue | null;
  comment: Comment | null;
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

/** An activity in its session: the agent's own, or a person's prompt or stop. */
export interface Entry {
  activity: Activity;
  user: User;
  sourceComment: Comment | null;
  queued: boolean;
  /** When a queued prompt was released. Its `createdAt` stays the moment it was written. */
  sentAt: string | null;
  createdAt: string;
  updatedAt: string;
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
  appUser: User;
  /** Null if an automation or the app itself began it. */
  creator: User | null;
  /** The root of the session's thread, which also says what issue it is on. */
  comment: Comment;
  /** The prompt that Linear writes as the session begins. Its source is the root comment. */
  opening: Entry | null;
  timeline: Entry[];
  externalUrls: ExternalUrl[];
  plan: PlanStep[] | null;
  createdAt: string;
  updatedAt: string;
}
