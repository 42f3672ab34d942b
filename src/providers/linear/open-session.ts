// Linear opens no session for a delegation if the app already has one on the issue. The app then opens its own.
import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import type { Delegation, OriginEvent } from '../origin-event.js';
import { read } from './ask.js';
import type { LinearApi } from './client.js';
import { isPlaceholder } from './comment-context.js';
import { issueState, reasonToStop } from './issue-steering.js';
import {
  asInWebhook,
  type ListedSession,
  listedSession,
  type RunQuery,
  sessionFields,
  sessionsBegunSince,
} from './listed-sessions.js';
import { query } from './queries.js';
import { createdEvent } from './session-events.js';
import { optionalTime, person } from './session-payload.js';

const delegateQuery = query(
  'query Delegate($id: String!) { issue(id: $id) { canceledAt archivedAt trashed state { type } delegate { id } } }',
  z.object({ issue: issueState.extend({ canceledAt: optionalTime, delegate: person }) }),
);

const openMutation = query(
  `mutation OpenSession($input: AgentSessionCreateOnIssue!) {
    agentSessionCreateOnIssue(input: $input) { success agentSession { ${sessionFields} } }
  }`,
  z.object({ agentSessionCreateOnIssue: z.object({ success: z.boolean(), agentSession: listedSession }) }),
);

/**
 * The prompt of the delegation's session, which is opened if none has begun since `since`. Null if the session is a
 * person's, whose own event brings it, or if the delegation has been taken back.
 * The mutation takes no ID of ours, so it is the look before it that makes this safe to repeat.
 */
export async function openSessionFor(
  api: LinearApi,
  { issue, delegateId, by, at }: Delegation,
  since: Date,
): Promise<OriginEvent | null> {
  const now = (await read(api, delegateQuery, { id: issue.id })).issue;
  const reason = reasonToStop(now, Boolean(now.archivedAt));
  const stoppedAt = reason === 'removed' ? now.archivedAt : now.canceledAt;
  const isStoppedSince = reason && !(stoppedAt && new Date(stoppedAt) <= new Date(at));
  // A new session would be newer than the stop, and so undo it.
  if (now.delegate?.id !== delegateId || isStoppedSince) return null;
  return findOrOpenSession(api, { issueId: issue.id, appUserId: delegateId, by }, since);
}

/** The same for any issue, whoever its delegate is. With no `since`, it does not look. */
export async function findOrOpenSession(
  api: LinearApi,
  { issueId, appUserId, by }: { issueId: string; appUserId: string; by: Delegation['by'] },
  since: Date | null,
): Promise<OriginEvent | null> {
  const run: RunQuery = (document, variables) => read(api, document, variables);
  const found =
    since &&
    (await sessionsBegunSince(run, appUserId, since)).find(
      (session) => session.issue?.id === issueId && !beganAsMention(session),
    );
  if (found?.creator && found.creator.id !== appUserId) return null;

  const session = found ?? (await open(api, issueId));
  const creator = by?.id === appUserId ? null : by;
  return createdEvent({ agentSession: { ...asInWebhook(session), creator } }, session.updatedAt);
}

/** A mention has a person as its author, so a new wording of Linear's cannot give every delegation two sessions. */
function beganAsMention({ comment, sourceComment, appUser }: ListedSession): boolean {
  if (sourceComment) return true;
  return Boolean(comment?.user) && comment?.user?.id !== appUser?.id && !isPlaceholder(comment?.body ?? '');
}

async function open(api: LinearApi, issueId: string): Promise<ListedSession> {
  const { success, agentSession } = (await read(api, openMutation, { input: { issueId } })).agentSessionCreateOnIssue;
  if (!success) throw new Unavailable('Linear answered that it did not open the session.');
  return agentSession;
}
