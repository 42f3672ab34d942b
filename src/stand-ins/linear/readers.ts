import { commentsOn, reactionsTo } from './comments.js';
import type { Activity, Comment, ExternalUrl, Issue, PlanStep } from './records.js';
import { currentStatus } from './sessions.js';
import { known, type Workspace } from './workspace.js';

export interface SeenComment {
  id: string;
  body: string;
  /** A name. Null for a session's placeholder. */
  author: string | null;
  parentId: string | null;
  /** Emoji, oldest first. */
  reactions: string[];
}

export interface SeenEntry extends Activity {
  author: string;
  createdAt: string;
  queued: boolean;
}

/** What a person would see now. Lists are oldest first. */
export interface Readers {
  /** The activities are the agent's own. */
  session: (id: string) => {
    status: string;
    activities: Activity[];
    externalUrls: ExternalUrl[];
    plan: PlanStep[] | null;
  };
  /** Of the app's sessions on the issue. */
  sessionIds: (issue: { id: string }) => string[];
  /** The agent's activities, and people's follow-ups and stops, whose content has the type `prompt`. */
  timeline: (sessionId: string) => SeenEntry[];
  /** Live, and archived ones too. */
  issues: () => Issue[];
  /** The state and the delegate are names, the reactions emoji. */
  issue: (issue: { id: string }) => { state: string; delegate: string | null; reactions: string[] };
  comments: (issue: { id: string }) => SeenComment[];
}

export function readers(workspace: Workspace): Readers {
  const emojiOn = (target: Issue | Comment): string[] => reactionsTo(workspace, target).map(({ emoji }) => emoji);

  return {
    session(id) {
      const session = known(workspace.sessions, id);
      const { timeline, appUser, externalUrls, plan } = session;
      const activities = timeline.filter(({ user }) => user === appUser).map(({ activity }) => activity);
      return structuredClone({ status: currentStatus(session), activities, externalUrls, plan });
    },

    sessionIds: ({ id }) =>
      [...workspace.sessions.values()]
        .filter(({ comment, appUser }) => comment.issue?.id === id && appUser === workspace.appUser)
        .map((session) => session.id),

    timeline: (id) =>
      known(workspace.sessions, id).timeline.map(({ activity, user, createdAt, queued }) => ({
        ...structuredClone(activity),
        author: user.name,
        createdAt,
        queued,
      })),

    issues: () => [...workspace.issues.values()],

    issue({ id }) {
      const issue = known(workspace.issues, id);
      return { state: issue.state.name, delegate: issue.delegate?.name ?? null, reactions: emojiOn(issue) };
    },

    comments: ({ id }) =>
      commentsOn(workspace, known(workspace.issues, id)).map((comment) => ({
        id: comment.id,
        body: comment.body,
        author: comment.user?.name ?? null,
        parentId: comment.parent?.id ?? null,
        reactions: emojiOn(comment),
      })),
  };
}
