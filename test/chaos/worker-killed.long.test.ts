import { beforeAll, describe, expect, test } from 'vitest';
import type { TestAgent } from '../support/deployment.js';
import { forgeScenes, gists } from '../support/forge-scenes.js';
import { answeredOnce, answeredSlowly, linearStory } from '../support/linear-story.js';
import { withMortalWorker } from '../support/mortal-worker.js';
import { nextTurn, texts } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const doorsill = await idleDeployment();
const worker = await withMortalWorker(doorsill, { holdSweeps: true });
const { delegation, deliver, ended, answer, answerSlowly, seen, seenInFull, posted } = linearStory(doorsill);

describe('promise 2: however often it is retried, an event makes one message and repeats no activity', () => {
  // First, since no agent may exist yet.
  test('a delivery that finds no agent says so once, with the worker killed after it records that', async () => {
    const created = delegation();
    expect(await worker.killedAt('after sessionDelivery.recordUndelivered #1', () => deliver(created))).toBe('FAILED');
    expect((await seenInFull(created.sessionId)).activities).toEqual([
      'thought',
      expect.stringMatching(/^error: .*No agent/),
    ]);
  });

  describe('a delegation is answered once', () => {
    let supervisor: TestAgent;
    beforeAll(async () => void (supervisor = await doorsill.addAgent('supervisor')));

    async function delegateAndAnswer() {
      const created = delegation('Please fix it.');
      await deliver(created);
      const turn = await answerSlowly(supervisor, created.sessionId);
      return {
        session: await seenInFull(created.sessionId),
        posted: await posted(created.sessionId),
        offered: texts(turn),
        offeredAgain: await supervisor.takeTurn(),
      };
    }
    const once = {
      session: answeredSlowly,
      posted: ['Please fix it.'],
      offered: ['Please fix it.'],
      offeredAgain: undefined,
    };

    // A step that has done its work and not yet reported it is the worst moment between it and the next.
    const steps = [
      'before sessionDelivery.acknowledgeSession #1',
      ...['acknowledgeSession', 'deliverPrompt', 'wake'].map((name) => `after sessionDelivery.${name} #1`),
      // The link, the action, the state and the response.
      ...[1, 2, 3, 4].map((call) => `after agentSession.sendNextUpdate #${call}`),
      ...['readTurn', 'wake'].map((name) => `after turn.${name} #1`),
    ];

    test('with no kill, by no steps but those below', async () => {
      const earlier = worker.steps().length;
      expect(await delegateAndAnswer()).toEqual(once);
      const names = (all: string[]) => new Set(all.map((step) => step.split(' ')[1]));
      await expect.poll(() => names(worker.steps().slice(earlier))).toEqual(names(steps));
    });

    test.each(steps)('with the worker killed %s', async (step) => {
      expect(await worker.killedAt(step, delegateAndAnswer)).toEqual(once);
    });

    // A completed turn is settled by its own request, so only one that fails comes to this step.
    test('and is offered once more after a failed turn, with the worker killed after turn.settleTurn #1', async () => {
      const created = delegation('Please fix it.');
      await deliver(created);
      const failed = await nextTurn(supervisor);
      await worker.killedAt('after turn.settleTurn #1', async () => {
        await supervisor.failTurn(failed.id, 'No disk.');
        await ended(`turn/${failed.id}`);
      });

      const again = await answer(supervisor);
      expect([texts(again), again.attempt]).toEqual([['Please fix it.'], 2]);
      expect(await seen(created.sessionId)).toEqual(answeredOnce);
      expect(await supervisor.takeTurn()).toBeUndefined();
    });
  });
});

describe('promise 2: however often it is retried, an event makes one notification per subscriber', () => {
  const { deliver: send, finishNext, newPull, watch } = forgeScenes(doorsill);

  test.each(['after forgeDelivery.applyEvent #1', 'after turn.sendAcks #1'])(
    'with the worker killed %s',
    async (step) => {
      const pull = newPull();
      const { agent, delivered, revision } = await watch(pull);
      const turn = await worker.killedAt(step, async () => {
        await send(doorsill.github.comment(pull, 'Once.'));
        return finishNext(agent);
      });

      expect(gists(turn)).toEqual(['comment Once.']);
      await expect.poll(delivered).toBe(await revision());
      expect(await agent.takeTurn()).toBeUndefined();
    },
  );
});
