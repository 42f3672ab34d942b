import type { Client } from '@temporalio/client';
import { prepared, type Queryable } from '../platform/postgres/database.js';
import { promptly } from '../platform/temporal/deadline.js';
import { wakeSignalName } from '../platform/temporal/signals.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { trackerProvider } from '../providers/provider.js';

/** Wakes the epics, and the issues that wait for blockers, on which anything in these topics bears. */
export async function wakeGraphs(db: Queryable, temporal: Client, topicIds: string[]): Promise<void> {
  if (topicIds.length === 0) return;
  const { rows } = await db.query<{ id: string; name: string; isBlocked: boolean }>(
    prepared(`SELECT id, coalesce(identifier, id) AS name, state = 'blocked' AS "isBlocked"
     FROM issue_graphs JOIN issues ON id = issue_id
     WHERE state <> 'ended' AND id IN (
       SELECT graph_id FROM graph_issues JOIN issues ON id = issue_id WHERE topic_id = ANY ($1))`),
    [topicIds],
  );
  for (const { id, name, isBlocked } of rows) {
    const [type, summary] = isBlocked ? ['blockers', `Blockers of ${name}`] : ['epic', `Epic ${name}`];
    const labels = { provider: trackerProvider, artifact: name, stage: 'watching' } as const;
    const options = startOptions('forge', `${type}/${id}`, summary, labels);
    await promptly(temporal, () =>
      temporal.workflow.signalWithStart(type, { ...options, args: [id], signal: wakeSignalName }),
    );
  }
}
