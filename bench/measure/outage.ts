import { setTimeout } from 'node:timers/promises';
import { tsToDate } from '@temporalio/common';
import type { Deployment } from '../../test/support/deployment.js';
import { timeMissedComment } from '../downtime.js';
import type { Figure } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { accepted, newDelegation, nextActivity } from '../timings.js';

const replies = 30;
/** Long enough for every back-off to reach its limit of a minute, where it stays however long Linear is away. */
const [turnsEndOverMs, awayMs] = [30_000, 100_000];

/** Turns end one by one while Linear is away. `meanwhile` runs while their replies wait. */
async function timeReplies(deployment: Deployment, meanwhile: () => Promise<void>): Promise<Figure> {
  const { linear, temporal } = deployment;
  const agent = await deployment.addAgent();
  const webhooks = Array.from({ length: replies }, () => newDelegation(linear));
  const sent = webhooks.map(({ sessionId }) => nextActivity(linear, sessionId, 'response'));
  for (const webhook of webhooks) await accepted(linear.deliver(webhook));
  while (webhooks.some(({ sessionId }) => linear.session(sessionId).externalUrls.length === 0)) await setTimeout(50);

  linear.fail({ kind: 'unavailable' });
  async function endTurns(): Promise<void> {
    for (const _webhook of webhooks) {
      await agent.completeTurn((await agent.takeTurn(60))!.id, 'Done.');
      await setTimeout(turnsEndOverMs / replies);
    }
  }
  await Promise.all([endTurns().then(meanwhile), setTimeout(awayMs)]);

  const nextTries = await Promise.all(
    webhooks.map(async ({ sessionId }) => {
      const { raw } = await temporal.workflow.getHandle(`session/${sessionId}`).describe();
      const time = raw.pendingActivities?.[0]?.nextAttemptScheduleTime;
      return time ? tsToDate(time).getTime() : 0;
    }),
  );
  const reference = { name: 'by their back-offs', value: Math.max(...nextTries) - Date.now() };
  const began = performance.now();
  linear.heal();
  const value = Math.max(...(await Promise.all(sent)).map(({ at }) => at)) - began;
  return {
    name: `From Linear's return to the last of ${replies} replies`,
    value,
    unit: 'ms',
    reference,
    goal: { atMost: 0.2 },
  };
}

export const outage: Benchmark = async (rig) => {
  const missed: Figure[] = [];
  const sent = await timeReplies(await rig.running(), async () => void missed.push(await timeMissedComment(rig)));
  return [sent, ...missed];
};
