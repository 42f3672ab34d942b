import { type Queryable, theRow } from '../platform/postgres/database.js';
import { isSameRepo } from '../platform/shared/repositories.js';

/** The branch that an epic has stacked a topic's work on. */
export interface StackedBase {
  repo: string;
  branch: string;
}

/** SQL: the topic's `StackedBase`, or null. */
export function stackedBaseSql(topicId: string): string {
  return `(SELECT stack FROM graph_issues node JOIN issues stacked ON stacked.id = node.issue_id
    JOIN topics child ON child.id = stacked.topic_id
    WHERE child.id = ${topicId} AND child.epic_topic_id IS NOT NULL AND shown -> 'isOutside' = 'false' AND stack IS NOT NULL)`;
}

export async function findStackedBase(db: Queryable, topicId: string, repo: string): Promise<string | undefined> {
  const { stack } = theRow(
    await db.query<{ stack: StackedBase | null }>(`SELECT ${stackedBaseSql('$1')} AS stack`, [topicId]),
  );
  return stack && isSameRepo(stack.repo, repo) ? stack.branch : undefined;
}
