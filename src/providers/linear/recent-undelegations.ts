import { z } from 'zod';
import { time } from '../../platform/shapes.js';
import type { Undelegation } from '../origin-event.js';
import { pageInfo, query, withLaterPages } from './queries.js';
import type { Recent } from './recent-prompts.js';
import { described } from './session-events.js';
import { sessionIssue } from './session-payload.js';
import { id, pageOf } from './shapes.js';

const undelegationsQuery = query(
  `query Undelegations($filter: NotificationFilter, $after: String) {
    notifications(filter: $filter, first: 100, after: $after, includeArchived: true) {
      nodes { id createdAt ... on IssueNotification { issue { id identifier title url } } } ${pageInfo}
    }
  }`,
  z.object({
    notifications: pageOf(z.object({ id, createdAt: time, issue: sessionIssue })),
  }),
);

/** The app user's inbox holds the notification that the webhook carries, so both give one key and one time. */
export async function recentUndelegations({ ask, since, tally }: Recent): Promise<Undelegation[]> {
  const filter = { type: { eq: 'issueUnassignedFromYou' }, createdAt: { gte: since.toISOString() } };
  const page = async (after?: string) => (await ask(undelegationsQuery, { filter, after }, tally)).notifications;
  const notifications = await withLaterPages(await page(), page);
  return notifications.map(({ id, createdAt, issue }) => ({ issue: described(issue), key: id, at: createdAt }));
}
