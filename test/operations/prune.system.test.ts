import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { githubSubjects, requestFor } from '../support/forge-subjects.js';
import { linearStory } from '../support/linear-story.js';
import { peopleScenes } from '../support/people.js';
import { eventually } from '../support/runner-scenes.js';
import { longLease, nextTurn, texts } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { db, github, temporal } = doorsill;
const { delegation, deliver, answer, ended, seen } = linearStory(doorsill);

async function pruneAfter(days: number): Promise<Record<string, number>> {
  const ago = `now() - interval '${days} days'`;
  await db.query(`UPDATE turns SET ended_at = ${ago}, settled_at = ${ago}; UPDATE inbox_items SET created_at = ${ago};
    UPDATE forge_notifications SET created_at = ${ago}`);
  const schedule = temporal.schedule.getHandle('doorsill-prune');
  const { length } = (await schedule.describe()).info.recentActions;
  await schedule.trigger('BUFFER_ALL');
  const { action } = await eventually(async () => (await schedule.describe()).info.recentActions[length]);
  await temporal.workflow.getHandle(action.workflow.workflowId, action.workflow.firstExecutionRunId).result();
  const counts = ['turn_log', 'turns', 'inbox_items', 'forge_notifications'].map(
    (table) => `(SELECT count(*)::int FROM ${table}) ${table}`,
  );
  return (await db.query(`SELECT ${counts.join(', ')}`)).rows[0];
}

test('the Schedule prunes what is old and finished, keeps what waits, and a replay still repeats nothing', async () => {
  const agent = await doorsill.addAgent();
  const created = delegation();
  await deliver(created);
  const turn = await nextTurn(agent);
  await agent.appendToLog(turn.id, [{ key: '1', kind: 'reasoning', text: 'Thinking.' }]);
  await agent.completeTurn(turn.id, 'Done.');
  await ended(`turn/${turn.id}`);
  const before = await seen(created.sessionId);

  const pull = githubSubjects(github).newPull();
  const { id } = await agent.subscribe(requestFor(pull));
  const [heard] = github.comment(pull, 'Heard.');
  await github.deliver(heard!);
  await answer(agent);
  await expect.poll(() => agent.getSubscription(id).then((one) => one.revision === one.deliveredRevision)).toBe(true);
  const [waiting] = github.comment(pull, 'Waiting.');
  await github.deliver(waiting!);
  await ended(waiting!.deliveryId);

  expect(await pruneAfter(89)).toEqual({ turn_log: 1, turns: 2, inbox_items: 3, forge_notifications: 2 });
  expect(await pruneAfter(91)).toEqual({ turn_log: 0, turns: 0, inbox_items: 1, forge_notifications: 1 });

  const replay = { ...heard!, deliveryId: randomUUID() };
  await github.deliver(replay);
  await Promise.all([ended(replay.deliveryId), deliver({ ...created, deliveryId: randomUUID() })]);
  expect(texts(await answer(agent))).toEqual(['comment']);
  expect(await agent.takeTurn()).toBeUndefined();
  expect(await seen(created.sessionId)).toEqual(before);
});

test('a message that was dropped still says so when the rest of its time is pruned', async () => {
  const { person, atRest } = await peopleScenes(doorsill);
  const { topicId } = await atRest();
  const { id } = await person.postMessage(topicId, 'Never heard.');
  await person.stopTopic(topicId);
  await pruneAfter(91);
  expect((await person.getTopic(topicId)).droppedMessageIds).toEqual([id]);
});

test('an item that was handed off is pruned, and so is its turn', async () => {
  const { person, atWork } = await peopleScenes(doorsill);
  const { topicId, turn } = await atWork(await doorsill.addAgent(undefined, { role: 'manager' }));
  await person.handOff(topicId, (await doorsill.addAgent(undefined, { role: 'manager' })).handle);
  await ended(`turn/${turn.id}`);
  await pruneAfter(91);
  expect(await person.listTurns(topicId)).toEqual([]);
});
