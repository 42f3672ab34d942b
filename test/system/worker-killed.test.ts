import { describe, expect, test } from 'vitest';
import { idleDeployment } from '../support/use-deployment.js';
import { answeredOnce, linearStory } from '../support/linear-story.js';
import { withMortalWorker } from '../support/mortal-worker.js';
import { texts } from '../support/turn-scenes.js';

describe('promise 2: however often it is retried, an event makes one message and repeats no activity', async () => {
  const doorsill = await idleDeployment();
  const worker = await withMortalWorker(doorsill);
  const { delegation, deliver, answer, seen, posted } = linearStory(doorsill);
  const supervisor = await doorsill.addAgent('supervisor');

  async function delegateAndAnswer() {
    const created = delegation('Please fix it.');
    await deliver(created);
    // Otherwise one run of the session's workflow could send both link and response, and the steps would vary.
    await seen(created.sessionId);
    const turn = await answer(supervisor);
    return {
      session: await seen(created.sessionId),
      posted: await posted(created.sessionId),
      offered: texts(turn),
      offeredAgain: await supervisor.takeTurn(),
    };
  }

  // The steps come from a run in which nothing dies, so that a new activity is tested with no change here.
  await delegateAndAnswer();
  const steps = worker.steps();

  test('the steps cover the delivery, session and turn workflows', () => {
    const workflows = new Set(steps.map((step) => step.split(/[ .]/)[1]));
    expect(workflows).toEqual(new Set(['sessionDelivery', 'agentSession', 'turn']));
  });

  test.each(steps)('with the worker killed %s', async (step) => {
    expect(await worker.killedAt(step, delegateAndAnswer)).toEqual({
      session: answeredOnce,
      posted: ['Please fix it.'],
      offered: ['Please fix it.'],
      offeredAgain: undefined,
    });
  });
});

describe('a delivery that finds no agent says so once', async () => {
  const doorsill = await idleDeployment();
  const worker = await withMortalWorker(doorsill);
  const { delegation, deliver, seen } = linearStory(doorsill);

  test.each(['before', 'after'])('with the worker killed %s it records that', async (moment) => {
    const created = delegation();
    const step = `${moment} sessionDelivery.recordUndelivered #1`;

    expect(await worker.killedAt(step, () => deliver(created))).toBe('FAILED');
    expect((await seen(created.sessionId)).activities).toEqual([
      'thought',
      expect.stringMatching(/^error: .*No agent/),
    ]);
  });
});
