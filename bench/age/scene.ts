import { randomUUID } from 'node:crypto';
import { DoorsillClient, type Turn } from '../../src/client/index.js';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import { githubSubjects } from '../../test/support/forge-subjects.js';
import { accepted, newDelegation } from '../timings.js';

export const unique = (): string => `x${randomUUID().slice(0, 8)}`;

/** No lease ends while a benchmark runs. */
export const ageSettings = { DOORSILL_LEASE_SECONDS: '3600' };

export type Scene = Awaited<ReturnType<typeof setScene>>;

/** The present of a deployment that is about to be given a past: who is there, and what is under way. */
export async function setScene(deployment: Deployment, receiverUrl: string) {
  const { admin, db, github, linear, temporal, url } = deployment;
  github.setAppPermissions({ contents: 'write' });
  // Messages of the past go below these.
  await db.query('ALTER TABLE messages ALTER position RESTART 10000000');
  const owners = [await deployment.addAgent('lead')];
  for (const handle of ['busy', 'third', 'fourth', 'fifth', 'sixth']) owners.push(await deployment.addAgent(handle));
  const [lead, busy] = owners as [TestAgent, TestAgent];
  const { handle, token } = await admin.addUser({ handle: 'reader', admin: true });
  const person = Object.assign(new DoorsillClient(url, token), { handle, token });

  /** Any turn that comes first is completed. */
  async function turnIn(agent: TestAgent, topicId: string): Promise<Turn> {
    for (;;) {
      const turn = await agent.takeTurn(60);
      if (!turn) throw new Error(`No turn came for @${agent.handle}.`);
      if (turn.topic.id === topicId) return turn;
      await agent.completeTurn(turn.id);
    }
  }

  const newTopic = async (): Promise<string> => (await person.startTopic(busy.handle, unique(), 'Begin.')).topicId;

  const webhook = newDelegation(linear);
  await accepted(linear.deliver(webhook));
  await temporal.workflow.getHandle(webhook.deliveryId).result();
  const { topicId: longTopicId } = await person.startTopic(lead.handle, 'Upkeep', 'Begin.');
  const first = await turnIn(lead, longTopicId);
  const pull = githubSubjects(github).newPull();
  await lead.useTool('link_pull_request', { repo: pull.url }, longTopicId);
  await lead.completeTurn(first.id, 'Begun.');
  await person.postMessage(longTopicId, 'Go on.');

  return {
    deployment,
    /** Where notices may be sent. */
    receiverUrl,
    /** The past is shared out among these. The first is the supervisor, and has the long topic. */
    owners,
    lead,
    busy,
    person,
    pull,
    longTopicId,
    deliveryId: webhook.deliveryId,
    earlierTurnId: first.id,
    /** In the long topic. It stays open. */
    turn: await turnIn(lead, longTopicId),
    newTopic,
    /** One of `busy`, in a new topic, for a request that ends it. */
    newTurn: async (): Promise<Turn> => turnIn(busy, await newTopic()),
  };
}
