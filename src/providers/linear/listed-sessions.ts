// A session as a query gives it, and as the webhook's own code then reads it.
import { z } from 'zod';
import { changedSince, pageInfo, type Query, query, withLaterPages } from './queries.js';
import { type AgentSession, agentSession, person, withBody } from './session-payload.js';
import { dispensable, id, pageOf } from './shapes.js';

export const issueFields = 'id identifier title url description';
export const sessionFields = `id createdAt updatedAt status appUser { id } creator { id name } issue { ${issueFields} }
  comment { id body quotedText user { id } } sourceComment { id body }`;

export const listedSession = agentSession.extend({
  updatedAt: z.string(),
  status: dispensable(z.string()),
  appUser: dispensable(z.object({ id })),
  comment: dispensable(withBody.extend({ user: person })),
});
export type ListedSession = z.output<typeof listedSession>;

const sessionsQuery = query(
  `query Sessions($after: String) {
    agentSessions(first: 50, after: $after, orderBy: updatedAt) { nodes { ${sessionFields} } ${pageInfo} }
  }`,
  z.object({ agentSessions: pageOf(listedSession) }),
);

export type RunQuery = <Answer>(query: Query<Answer>, variables: Record<string, unknown>) => Promise<Answer>;

/** The list has no filter, and can hold other apps' sessions. */
export async function sessionsChangedSince(run: RunQuery, appUserId: string, since: Date): Promise<ListedSession[]> {
  const page = async (after?: string) => changedSince(since, (await run(sessionsQuery, { after })).agentSessions);
  return (await withLaterPages(await page(), page)).filter(({ appUser }) => appUser?.id === appUserId);
}

export function asInWebhook(listed: ListedSession): AgentSession {
  return { ...listed, commentId: listed.comment?.id, sourceCommentId: listed.sourceComment?.id };
}
