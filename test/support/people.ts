import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import type { Deployment, TestAgent } from './deployment.js';
import { nextTurn } from './turn-scenes.js';

export type TestUser = DoorsillClient & { handle: string; token: string };

export const refusal = (status: number, message: RegExp) => ({ status, message: expect.stringMatching(message) });

/** People, and the topics that they start. Await it at the top of a file. */
export async function peopleScenes(doorsill: Deployment) {
  async function addUser(admin = false): Promise<TestUser> {
    const { handle, token } = await doorsill.admin.addUser({ handle: `user-${randomUUID().slice(0, 8)}`, admin });
    doorsill.agentTokens.push(token);
    return Object.assign(new DoorsillClient(doorsill.url, token), { handle, token });
  }

  const person = await addUser();

  /** An agent in the middle of its first turn in a new topic. */
  async function atWork(given?: TestAgent) {
    const agent = given ?? (await doorsill.addAgent());
    const { topicId } = await person.startTopic(agent.handle, `Work ${randomUUID().slice(0, 8)}`, 'Begin.');
    return { agent, topicId, turn: await nextTurn(agent) };
  }

  /** The same, once that turn is over. */
  async function atRest(given?: TestAgent) {
    const { agent, topicId, turn } = await atWork(given);
    await agent.completeTurn(turn.id, 'Begun.');
    return { agent, topicId };
  }

  return { addUser, person, atWork, atRest };
}
