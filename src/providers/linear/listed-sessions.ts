// A session as a query gives it, and as the webhook's own code then reads it.
import { z } from 'zod';
import { changedSince, newerThan, pageInfo, type Query, query, withLaterPages } from './queries.js';
import { type AgentSession, agentSession, person, withBody } from './session-payload.js';
import { dispensable, id, type Page, pageOf } from './shapes.js';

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

const sessionsBy = (order: 'createdAt' | 'updatedAt') =>
  query(
    `query Sessions($after: String) {
      agentSessions(first: 50, after: $after, orderBy: ${order}) { nodes { ${sessionFields} } ${pageInfo} }
    }`,
    z.object({ agentSessions: pageOf(listedSession) }),
  );
const [byCreation, byChange] = [sessionsBy('createdAt'), sessionsBy('updatedAt')];

export type RunQuery = <Answer>(query: Query<Answer>, variables: Record<string, unknown>) => Promise<Answer>;

/** One that changes between two pages moves to the front, and is left to the next call. */
export function sessionsChangedSince(run: RunQuery, appUserId: string, since: Date): Promise<ListedSession[]> {
  return ownSessions(appUserId, async (after) => changedSince(since, (await run(byChange, { after })).agentSessions));
}

/** This order cannot change, so a session that is not listed does not exist. */
export function sessionsBegunSince(run: RunQuery, appUserId: string, since: Date): Promise<ListedSession[]> {
  const begunAt = ({ createdAt, updatedAt }: ListedSession): string => createdAt ?? updatedAt;
  return ownSessions(appUserId, async (after) =>
    newerThan(since, (await run(byCreation, { after })).agentSessions, begunAt),
  );
}

/** The list has no filter, and can hold other apps' sessions. */
async function ownSessions(
  appUserId: string,
  page: (after?: string) => Promise<Page<ListedSession>>,
): Promise<ListedSession[]> {
  return (await withLaterPages(await page(), page)).filter(({ appUser }) => appUser?.id === appUserId);
}

export function asInWebhook(listed: ListedSession): AgentSession {
  return { ...listed, commentId: listed.comment?.id, sourceCommentId: listed.sourceComment?.id };
}
