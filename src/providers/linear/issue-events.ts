import { z } from 'zod';
import { outsideText, parseOrRefuse } from '../../platform/fields.js';
import { artifactName } from '../../subscriptions/subscription.js';
import type { ForgeEvent } from '../forge-event.js';
import type { Drop } from '../webhook.js';
import { addressOf, commentsOf, fieldsOf, memberOf } from './normalise.js';
import * as shapes from './shapes.js';

const { dispensable, epochTime, person } = shapes;

const issueEvent = z.object({
  actor: person,
  createdAt: dispensable(epochTime),
  data: shapes.issueContent.extend({ updatedAt: dispensable(epochTime), projectId: dispensable(shapes.id) }),
  updatedFrom: dispensable(z.record(z.string(), z.unknown())),
});
const withAddress = z.object({ data: shapes.address });
const wholeIssue = z.object({ data: shapes.issue });
const commentEvent = z.object({
  actor: person,
  createdAt: dispensable(epochTime),
  url: dispensable(outsideText),
  data: shapes.comment.extend({
    createdAt: dispensable(epochTime),
    userId: dispensable(shapes.id),
    issueId: dispensable(shapes.id),
    issue: dispensable(
      z.object({ id: dispensable(shapes.id), identifier: dispensable(shapes.id), url: dispensable(outsideText) }),
    ),
  }),
});

/** Old values are often null, so only a key's presence says that it changed. */
const meaningful = ['stateId', 'title', 'description', 'labelIds', 'teamId', 'projectId', 'archivedAt', 'trashed'];

export function readIssueEvent(body: unknown, action: 'create' | 'update' | 'remove'): ForgeEvent | Drop {
  const { actor, createdAt, data, updatedFrom } = parseOrRefuse(issueEvent, body);
  if (action === 'update' && updatedFrom && !meaningful.some((key) => key in updatedFrom)) {
    return { drop: 'unused_change', detail: 'Subscribers are not told of what changed in the issue.' };
  }
  const address = withAddress.safeParse(body).data?.data;
  const fields = fieldsOf(data, address, action === 'remove' || undefined);
  const hasArrived = action === 'create' || (action === 'update' && updatedFrom && 'projectId' in updatedFrom);
  // An issue that cannot be described is left to the next sweep of its project.
  const whole = wholeIssue.safeParse(body).data?.data;
  const member = whole && memberOf(whole, action === 'create' ? actor : undefined);
  return {
    provider: 'linear',
    name: `Issue.${action}`,
    subject: address ? artifactName('linear', addressOf(address)) : data.id,
    artifact: { id: data.id, observation: { at: data.updatedAt ?? createdAt ?? 0, fields } },
    ...(hasArrived && member && data.projectId && { arrival: { containerId: data.projectId, kind: 'issue', member } }),
  };
}

export function readCommentEvent(body: unknown, sentAt: string): ForgeEvent | Drop {
  const { actor, createdAt, url, data } = parseOrRefuse(commentEvent, body);
  const issueId = data.issue?.id ?? data.issueId;
  const comment = { ...data, createdAt: data.createdAt ?? createdAt ?? Date.parse(sentAt) };
  const comments = commentsOf(comment, url ?? data.issue?.url ?? '', { ...actor, id: data.userId ?? actor?.id });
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
