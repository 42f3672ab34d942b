import type { Client } from '@temporalio/client';
import { arraySql } from '../platform/postgres/database.js';
import { allRows, known, type Statement } from '../platform/postgres/statement.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';
import { trackerProvider } from '../providers/provider.js';

interface GraphLabel {
  id: string;
  name: string;
  isBlocked: boolean;
}

/** The epics, and the issues that wait for blockers, on which anything in these topics bears. */
export function selectGraphsOf(topicIds: string[]): Statement<GraphLabel[]> {
  if (topicIds.length === 0) return known([]);
  return allRows(
    `SELECT id, coalesce(identifier, id) AS name, state = 'blocked' AS "isBlocked"
     FROM issue_graphs JOIN issues ON id = issue_id
     WHERE state <> 'ended' AND id IN (
       SELECT graph_id FROM graph_issues JOIN issues ON id = issue_id WHERE topic_id = ANY (${arraySql(1, 'uuid')}))`,
    [topicIds],
  );
}

export async function wakeGraphs(temporal: Client, graphs: GraphLabel[]): Promise<void> {
  for (const { id, name, isBlocked } of graphs) {
    const [type, summary] = isBlocked ? ['blockers', `Blockers of ${name}`] : ['epic', `Epic ${name}`];
    const labels = { provider: trackerProvider, artifact: name, stage: 'watching' } as const;
    // A held delegation is a person's prompt, and may be held only because the tracker was slow to answer. It has been
    // through its team's line, and would join the end of that again at each step.
    const options = isBlocked
      ? laneOptions('prompts', `${type}/${id}`, summary, labels, 'held')
      : laneOptions('forge', `${type}/${id}`, summary, labels);
    await wakeWorkflow(temporal, type, options, id);
  }
}
