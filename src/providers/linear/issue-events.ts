import { z } from 'zod';
import { outsideText, parseOrRefuse } from '../../platform/fields.js';
import type { ForgeEvent } from '../forge-event.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { Drop } from '../webhook.js';
import { addressOf, commentsOf, fieldsOf, memberOf } from './normalise.js';
import * as shapes from './shapes.js';

const actor = z.object({ id: shapes.id.nullish(), name: outsideText.nullish() }).nullish().catch(null);
const issueEvent = z.object({
  actor,
  data: shapes.issue.extend({ projectId: shapes.id.nullish() }),
  updatedFrom: z.record(z.string(), z.unknown()).nullish(),
});
const commentEvent = z.object({
  actor,
  url: outsideText.nullish(),
  data: shapes.comment.extend({
    userId: shapes.id.nullish(),
    issueId: shapes.id.nullish(),
    issue: z
      .object({ id: shapes.id, identifier: shapes.id.nullish().catch(null), url: outsideText.nullish() })
      .nullish(),
  }),
});

/** Old values are often null, so only a key's presence says that it changed. */
const meaningful = ['stateId', 'title', 'description', 'labelIds', 'teamId', 'projectId', 'archivedAt', 'trashed'];

export function readIssueEvent(body: unknown, action: 'create' | 'update' | 'remove'): ForgeEvent | Drop {
  const { actor, data, updatedFrom } = parseOrRefuse(issueEvent, body);
  if (action === 'update' && updatedFrom && !meaningful.some((key) => key in updatedFrom)) {
    return { drop: 'unused_change', detail: 'Subscribers are not told of what changed in the issue.' };
  }
  const fields = action === 'remove' ? fieldsOf(data, true) : fieldsOf(data);
  const hasArrived = action === 'create' || (action === 'update' && updatedFrom && 'projectId' in updatedFrom);
  const member = memberOf(data, action === 'create' ? actor : undefined);
  return {
    provider: 'linear',
    name: `Issue.${action}`,
    subject: artifactName('linear', addressOf(data)),
    artifact: { id: data.id, observation: { at: data.updatedAt, fields } },
    ...(hasArrived && data.projectId && { arrival: { containerId: data.projectId, kind: 'issue', member } }),
  };
}

export function readCommentEvent(body: unknown): ForgeEvent | Drop {
  const { actor, url, data } = parseOrRefuse(commentEvent, body);
  const issueId = data.issue?.id ?? data.issueId;
  const comments = commentsOf(data, url ?? data.issue?.url ?? '', { ...actor, id: data.userId ?? actor?.id });
  if (!issueId || comments.length === 0) {
    return { drop: 'unused_change', detail: "The comment is not on an issue, or is a session's placeholder." };
  }
  return {
    provider: 'linear',
    name: 'Comment.create',
    subject: data.issue?.identifier ?? issueId,
    artifact: { id: issueId, observation: { at: 0, fields: {}, comments } },
  };
}
