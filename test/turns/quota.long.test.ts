import { expect, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { linearStory } from '../support/linear-story.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { ownDeployment } from '../support/use-deployment.js';
import { waitScenes } from '../support/wait-scenes.js';

test(
  'promise 6: twenty topics wait out hours with no quota and a kill, then each finishes once',
  { timeout: 240_000 },
  async () => {
    const doorsill = await ownDeployment(longLease);
    const first = await doorsill.start();
    const { id, token } = await doorsill.addAgent('lead');
    const { skip } = await waitScenes(doorsill);
    const { delegate, outcomeOf } = turnScenes(doorsill);
    const { seen } = linearStory(doorsill);
    const agent = () => new DoorsillClient(doorsill.url, token);
    const sessions = new Map<string, string>();
    for (let number = 0; number <= 20; number++)
      sessions.set(`Task ${number}.`, (await delegate(`Task ${number}.`)).sessionId);

    let wasted = 0;
    async function refuseAll(): Promise<void> {
      const turns = (await Promise.all([1, 2, 3, 4].map(() => agent().takeTurn()))).filter(Boolean);
      for (const turn of turns) await agent().deferTurn(turn.id, { reason: 'Out of quota.', scope: 'agent' });
      await Promise.all(turns.map(outcomeOf));
      wasted += turns.length;
    }
    await refuseAll();
    const stoppedSession = sessions.get('Task 20.');
    await doorsill.admin.stopTopic((await doorsill.admin.listTopics())[0].id);
    sessions.delete('Task 20.');
    for (const minutes of [1, 2, 4, 8, 16, 30, 30, 30, 30, 30]) {
      if (minutes === 16) await first.stop('SIGKILL').then(() => doorsill.start());
      await skip({ id }, minutes);
      await refuseAll();
    }
    expect(wasted).toBe(4 + 10);
    // The hours have passed in seconds, and a wait that has ended is no longer told.
    for (const sessionId of sessions.values())
      await expect.poll(async () => (await seen(sessionId)).activities.join()).toContain('Out of quota');

    await skip({ id }, 30);
    for (let left = sessions.size; left > 0; left--) {
      const turn = await nextTurn(agent());
      expect(turn.attempt).toBe(1);
      await agent().completeTurn(turn.id, `Did ${texts(turn).join()}`);
      await outcomeOf(turn);
    }
    for (const [task, sessionId] of sessions) {
      expect(await seen(sessionId)).toMatchObject({
        status: 'complete',
        activities: ['thought', expect.stringContaining('Out of quota'), `response: Did ${task}`],
      });
    }
    expect((await seen(stoppedSession)).activities.at(-1)).toMatch(/^response: Stopped/);
    expect([await agent().takeTurn(), await doorsill.admin.listParked(), await doorsill.admin.listWaits()]).toEqual([
      undefined,
      [],
      [],
    ]);
  },
);
