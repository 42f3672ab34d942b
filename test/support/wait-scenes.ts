import { expect } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import type { Deployment, TestAgent } from './deployment.js';
import { nextTurn } from './turn-scenes.js';

export const inHours = (hours: number): string => new Date(Date.now() + hours * 3_600_000).toISOString();

/** A person at work with agents, and a way to skip time. */
export async function waitScenes(deployment: Deployment) {
  const { db, temporal } = deployment;
  const { token } = await deployment.admin.addUser({ handle: 'ann' });
  const person = new DoorsillClient(deployment.url, token);
  let topics = 0;
  const start = async (agent: TestAgent, text = 'Fix it.', name = `topic ${(topics += 1)}`) =>
    (await person.startTopic(agent.handle, name, text)).topicId;

  return {
    person,
    start,
    /** A new agent, in a turn. */
    working: async () => {
      const agent = await deployment.addAgent();
      return { agent, topicId: await start(agent), turn: await nextTurn(agent) };
    },
    /** Brings the agent's waits that much nearer, and resolves when its timer has acted on those that are due. */
    skip: async (agent: { id: string }, minutes: number): Promise<void> => {
      const moved = ['ends_at', 'next_try_at', 'alert_at', 'created_at'].map(
        (column) => `${column} = ${column} - $2::interval`,
      );
      await db.query(`UPDATE waits SET ${moved.join(', ')} WHERE agent_id = $1`, [agent.id, `${minutes} minutes`]);
      await temporal.workflow.getHandle(`waits/${agent.id}`).signal('wake');
      const due = 'SELECT FROM waits WHERE agent_id = $1 AND least(next_try_at, alert_at) <= now()';
      await expect.poll(async () => (await db.query(due, [agent.id])).rowCount).toBe(0);
    },
    alertsAbout: async (text: string): Promise<string[]> =>
      (await deployment.admin.listAlerts()).map(({ message }) => message).filter((message) => message.includes(text)),
  };
}
