// What a sweep reads to find prompts whose webhooks never came. Each is normalised by the webhook's own code.
import { z } from 'zod';
import type { Tally } from '../providers/reader.js';
import type { SessionEvent } from '../domain/session/event.js';
import type { AppUser } from '../providers/linear/app-user.js';
import type { AskLinear } from '../providers/linear/ask.js';
import { isForApp, mentionEvent, triggeringComment } from '../providers/linear/comment-triggers.js';
import { changedSince, pageInfo, query, withLaterPages } from '../providers/linear/queries.js';
import { createdEvent, promptedEvent } from '../providers/linear/session-events.js';
import { agentSession, promptActivity } from '../providers/linear/session-payload.js';
import { id, pageOf } from '../providers/linear/shapes.js';

const issue = 'id identifier title url description';
const prompts = `activities(filter: { type: { eq: "prompt" } }, first: 20, after: $afterPrompt) {
  nodes { id createdAt updatedAt signal queued user { id name } sourceComment { id } content { ... on AgentActivityPromptContent { body } } }
  ${pageInfo}
}`;

const withId = z.object({ id }).nullish();
const listedPrompt = z.looseObject({ queued: z.boolean().nullish(), sourceComment: withId });
const listedSession = agentSession.extend({
  updatedAt: z.string(),
  appUser: withId,
  sourceComment: withId,
  activities: pageOf(listedPrompt),
});

const recentQueries = {
  sessions: query(
    `query Sessions($after: String, $afterPrompt: String) {
      agentSessions(first: 25, after: $after, orderBy: updatedAt) {
        nodes { id createdAt updatedAt appUser { id } creator { id name } issue { ${issue} } comment { id body } sourceComment { id } ${prompts} }
        ${pageInfo}
      }
    }`,
    z.object({ agentSessions: pageOf(listedSession) }),
  ),
  morePrompts: query(
    `query Prompts($id: String!, $afterPrompt: String) { agentSession(id: $id) { ${prompts} } }`,
    z.object({ agentSession: z.object({ activities: pageOf(listedPrompt) }) }),
  ),
  mentions: query(
    `query Mentions($filter: CommentFilter, $after: String) {
      comments(filter: $filter, first: 100, after: $after) {
        nodes { id body createdAt parentId isArtificialAgentSessionRoot user { id name } issue { ${issue} } } ${pageInfo}
      }
    }`,
    z.object({ comments: pageOf(z.unknown()) }),
  ),
};

export interface Recent {
  ask: AskLinear;
  app: AppUser;
  since: Date;
  tally: Tally;
}

/** The list has no filter, and can hold other apps' sessions. */
export async function recentSessionEvents({ ask, app, since, tally }: Recent): Promise<SessionEvent[]> {
  const page = async (after?: string) =>
    changedSince(since, (await ask(recentQueries.sessions, { after }, tally)).agentSessions);

  const events: SessionEvent[] = [];
  for (const listed of await withLaterPages(await page(), page)) {
    if (listed.appUser?.id !== app.id) continue;
    const session = { ...listed, commentId: listed.comment?.id, sourceCommentId: listed.sourceComment?.id };
    events.push(createdEvent({ agentSession: session }, listed.updatedAt));
    const more = async (afterPrompt: string) =>
      (await ask(recentQueries.morePrompts, { id: listed.id, afterPrompt }, tally)).agentSession.activities;
    for (const prompt of await withLaterPages(listed.activities, more)) {
      // Linear still holds a queued one, and its author can take it back.
      const agentActivity = prompt.queued
        ? undefined
        : promptActivity.safeParse({ ...prompt, sourceCommentId: prompt.sourceComment?.id }).data;
      if (agentActivity) events.push(promptedEvent({ agentSession: session, agentActivity }, listed.updatedAt));
    }
  }
  return events;
}

export async function recentMentions({ ask, app, since, tally }: Recent): Promise<SessionEvent[]> {
  const filter = { createdAt: { gte: since.toISOString() }, body: { containsIgnoreCase: app.displayName } };
  const page = async (after?: string) => (await ask(recentQueries.mentions, { filter, after }, tally)).comments;
  const comments = (await withLaterPages(await page(), page)).flatMap(
    (node) => triggeringComment.safeParse(node).data ?? [],
  );
  return comments.map(mentionEvent).filter((event) => isForApp(event, app));
}
