// What a sweep reads to find prompts whose webhooks never came. Each is normalised by the webhook's own code.
import { z } from 'zod';
import type { OriginEvent } from '../origin-event.js';
import type { Tally } from '../reader.js';
import type { ListedEvent } from '../tracker.js';
import type { AppUser } from './app-user.js';
import type { AskLinear } from './ask.js';
import { commentContextFields } from './comment-context.js';
import { isForApp, mentionEvent, triggeringComment } from './comment-triggers.js';
import { asInWebhook, issueFields, listedSession, sessionFields, sessionsChangedSince } from './listed-sessions.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import { createdEvent, promptedEvent } from './session-events.js';
import { promptActivity } from './session-payload.js';
import { dispensable, id, pageOf } from './shapes.js';

const listedPrompt = z.looseObject({ agentSession: listedSession, sourceComment: dispensable(z.object({ id })) });

const promptsQuery = query(
  `query Prompts($filter: AgentActivityFilter, $after: String) {
    agentActivities(filter: $filter, first: 50, after: $after) {
      nodes {
        id createdAt updatedAt signal user { id name } sourceComment { id } agentSession { ${sessionFields} }
        content { ... on AgentActivityPromptContent { body title } }
      }
      ${pageInfo}
    }
  }`,
  z.object({ agentActivities: pageOf(listedPrompt) }),
);

const mentionsQuery = query(
  `query Mentions($filter: CommentFilter, $after: String) {
    comments(filter: $filter, first: 100, after: $after) {
      nodes { id body createdAt parentId ${commentContextFields} issue { ${issueFields} } } ${pageInfo}
    }
  }`,
  z.object({ comments: pageOf(z.unknown()) }),
);

export interface Recent {
  ask: AskLinear;
  app: AppUser;
  since: Date;
  tally: Tally;
}

export async function recentSessions({ ask, app, since, tally }: Recent): Promise<OriginEvent[]> {
  const sessions = await sessionsChangedSince((document, variables) => ask(document, variables, tally), app.id, since);
  return sessions.map((listed) => createdEvent({ agentSession: asInWebhook(listed) }, listed.updatedAt));
}

/** They have a list of their own, since a prompt can leave its session's `updatedAt` as it was. */
export async function recentPrompts({ ask, app, since, tally }: Recent): Promise<ListedEvent[]> {
  const filter = { type: { eq: 'prompt' }, updatedAt: { gte: since.toISOString() } };
  const page = async (after?: string) => (await ask(promptsQuery, { filter, after }, tally)).agentActivities;

  return (await withLaterPages(await page(), page)).flatMap((listed): ListedEvent[] => {
    const { appUser, status, updatedAt } = listed.agentSession;
    const sourceId = listed.sourceComment?.id;
    const agentActivity = promptActivity.safeParse({ ...listed, sourceCommentId: sourceId }).data;
    if (!agentActivity || appUser?.id !== app.id) return [];
    const agentSession = asInWebhook(listed.agentSession);
    const isStop = agentActivity.signal === 'stop';
    const isOpening = !isStop && sourceId && [agentSession.commentId, agentSession.sourceCommentId].includes(sourceId);
    if (isOpening) return [createdEvent({ agentSession, agentActivity }, updatedAt)];
    // No field says that a prompt is held. Linear holds one only while its session is active.
    return [
      { ...promptedEvent({ agentSession, agentActivity }, updatedAt), mayBeHeld: !isStop && status === 'active' },
    ];
  });
}

export async function recentMentions({ ask, app, since, tally }: Recent): Promise<OriginEvent[]> {
  const filter = { createdAt: { gte: since.toISOString() }, body: { containsIgnoreCase: app.displayName } };
  const page = async (after?: string) => (await ask(mentionsQuery, { filter, after }, tally)).comments;
  const comments = (await withLaterPages(await page(), page)).flatMap(
    (node) => triggeringComment.safeParse(node).data ?? [],
  );
  return comments.map(mentionEvent).filter((event) => isForApp(event, app));
}
