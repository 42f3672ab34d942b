import type { Deployment } from './deployment.js';
import { forgeScenes } from './forge-scenes.js';

export const on = ({ repo, number }: { repo: string; number: number }) => ({ repo, number });

/** The steps of `forgeScenes`, and what follows an agent's write. */
export function writeScenes(doorsill: Deployment) {
  const { github, linear, db } = doorsill;
  const scenes = forgeScenes(doorsill);
  return {
    ...scenes,

    /** Delivers the webhooks that the providers send of what `write` does. */
    async echoed<Result>(this: void, write: () => Promise<Result>): Promise<Result> {
      const [fromGitHub, fromLinear] = [github.outbox.length, linear.outbox.length];
      const result = await write();
      await scenes.deliver(github.outbox.slice(fromGitHub), linear.outbox.slice(fromLinear));
      return result;
    },

    /** Counts items that a review holds back too, which a poll would not show. */
    async waitingFor(this: void, { id }: { id: string }): Promise<number | undefined> {
      return (await doorsill.admin.listAgents()).find((agent) => agent.id === id)?.inbox.pending;
    },

    async artifactsOwnedBy(this: void, { id }: { id: string }): Promise<number | null> {
      return (await db.query('SELECT FROM forge_authored_artifacts WHERE agent_id = $1', [id])).rowCount;
    },
  };
}
