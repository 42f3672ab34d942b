import { describe, expect, test } from 'vitest';
import { forgeScenes, quietDeployment } from '../support/forge-scenes.js';
import { linearStory } from '../support/linear-story.js';
import { nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { inHours, waitScenes } from '../support/wait-scenes.js';

const doorsill = await quietDeployment();
const { admin } = doorsill;
await doorsill.addAgent('supervisor');
const { person, working, skip } = await waitScenes(doorsill);
const { delegate, outcomeOf } = turnScenes(doorsill);
const { seenInFull } = linearStory(doorsill);
const forge = forgeScenes(doorsill);

describe('a reminder', () => {
  const remind = (agent, topicId, input = {}) =>
    agent.useTool('remind', { text: 'Check the deploy.', inMinutes: 60, ...input }, topicId);

  test('holds nothing, wakes the agent once, and is answered where the work was asked for', async () => {
    const agent = await doorsill.addAgent();
    const { sessionId } = await delegate('Deploy it.', agent);
    const turn = await nextTurn(agent);
    expect(await remind(agent, turn.topic.id)).toEqual(await remind(agent, turn.topic.id));
    await forge.complete(agent, turn);
    await person.postMessage(turn.topic.id, 'Thanks.');
    await forge.finishNext(agent);

    await skip(agent, 60);
    const due = await nextTurn(agent);
    expect(texts(due)).toEqual([expect.stringMatching(/reminder .* is due:\n<quote.*\nCheck the deploy/)]);
    await agent.completeTurn(due.id, 'It is up.');
    await outcomeOf(due);
    expect((await seenInFull(sessionId)).activities.at(-1)).toBe('response: It is up.');
  });

  test('is refused if its request ID names another', async () => {
    const { agent, topicId } = await working();
    await remind(agent, topicId, { requestId: 'r' });
    await expect(remind(agent, topicId, { requestId: 'r', text: 'Else.' })).rejects.toMatchObject({ status: 409 });
  });

  test('follows a hand-off, and ends at a stop or when it is cancelled', async () => {
    const [{ agent, topicId }, next] = [await working(), await doorsill.addAgent()];
    const [first] = [
      await remind(agent, topicId),
      await remind(agent, topicId, { inMinutes: 90 }),
      await remind(agent, topicId, { inMinutes: 120 }),
    ];
    await person.cancelReminder(first.id);
    await agent.handOff(topicId, next.handle);
    await forge.finishNext(next);
    await skip(next, 90);
    expect(texts(await nextTurn(next))).toHaveLength(1);
    await person.stopTopic(topicId);
    expect(await admin.listWaits({ topicId })).toEqual([]);
  });

  test.each([
    [{ inMinutes: undefined }, /^inMinutes: Give it or at/],
    [{ inMinutes: -1 }, /^inMinutes: It must be more than zero/],
    [{ inMinutes: 1e300 }, /^inMinutes: It is more than 45 days/],
    [{ inMinutes: undefined, at: inHours(-1) }, /^at: It is in the past/],
  ])('with %j is refused', async (input, why) => {
    const { agent, topicId } = await working();
    await expect(remind(agent, topicId, input)).rejects.toThrow(why);
  });
});
