import { expect } from 'vitest';
import type { ArtifactRef } from '../../src/stand-ins/github/stand-in.js';
import type { Deployment, TestAgent } from './deployment.js';
import { forgeScenes } from './forge-scenes.js';
import { longLease, nextTurn, turnScenes } from './turn-scenes.js';

export const withTriggers = { ...longLease, GITHUB_TRIGGERS: 'mentions,label', GITHUB_TRIGGER_LABEL: 'Agent' };

/** Work that is asked for on GitHub, and topics' own pull requests there. */
export function threadScenes(deployment: Deployment) {
  const { github, db } = deployment;
  const scenes = forgeScenes(deployment);

  /** What the App has said there, less its mark and its link. */
  function said(on: ArtifactRef, where: 'comments' | 'inlineComments' = 'comments'): string[] {
    const ours = github.artifact(on)[where].filter(({ author }) => author === github.logins.app);
    return ours.map(({ body }) => body.replace(/^<!--.*\n|\n\n\[Open in Doorsill\].*$/g, ''));
  }

  return {
    ...scenes,
    said,

    /** A repository whose work goes to a Manager of its own. */
    routed: async (fields = {}, rule = {}) => {
      const [agent, repo] = [await deployment.addAgent(undefined, { role: 'manager' }), scenes.newRepo(fields)];
      await deployment.admin.setRoute({ kind: 'repository', name: repo, to: agent.handle, ...rule });
      return { agent, repo };
    },

    /** Resolves when none of the topic's origins has anything left to send. */
    allTold: async (topicId: string): Promise<void> => {
      const query = `SELECT FROM turns WHERE topic_id = $1 AND state <> 'open' AND settled_at IS NULL
        UNION ALL SELECT FROM origins JOIN origin_updates ON session_id = id WHERE topic_id = $1 AND state = 'due'`;
      await expect.poll(async () => (await db.query(query, [topicId])).rowCount).toBe(0);
    },

    /** An issue is delegated in Linear, and its agent opens a pull request and ends its turn. */
    ownPull: async (agent: TestAgent, repo: string, head = `fix-${github.artifacts(repo).length}`) => {
      const { sessionId } = await turnScenes(deployment).delegate('Fix it.', agent);
      const turn = await nextTurn(agent);
      github.pushBranch(repo, head);
      const { number } = await agent.useTool('create_pull_request', { repo, head, title: 'Fix' }, turn.topic.id);
      await scenes.complete(agent, turn);
      return { pull: github.artifact({ repo, number }), topicId: turn.topic.id, sessionId };
    },

    /** Makes every look that is to come due now, and resolves when those have been made. */
    lookNow: async (topicId: string): Promise<void> => {
      const { rows } = await db.query(
        `UPDATE topic_pull_requests own SET look_at = now() FROM forge_artifact_cursors cursor
         WHERE cursor.id = cursor_id AND look_at IS NOT NULL AND repo_id IN (
           SELECT repo_id FROM forge_artifact_cursors JOIN topic_pull_requests ON cursor_id = id WHERE topic_id = $1)
         RETURNING repo_id, cursor_id, now()::text`,
        [topicId],
      );
      if (rows.length === 0) throw new Error('No look is to come.');
      await deployment.temporal.workflow.getHandle(`mergeability/${rows[0].repo_id}`).signal('wake');
      const due = 'SELECT FROM topic_pull_requests WHERE cursor_id = ANY ($1) AND look_at <= $2';
      await expect
        .poll(async () => (await db.query(due, [rows.map((row) => row.cursor_id), rows[0].now])).rowCount)
        .toBe(0);
    },
  };
}
