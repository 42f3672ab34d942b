import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import type { Benchmark } from '../rig.js';
import { accepted, newDelegation, nextActivity } from '../timings.js';

const comments = 1000;
const delegationEvery = 50;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** 1,000 watched webhooks, 50 at a time, with 20 delegations among them. Any answer but 200 ends the run. */
export const burst: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { github, linear, db } = deployment;
  const agent = await deployment.addAgent();
  const { newRepo, newPull } = githubSubjects(github);
  const repo = newRepo();
  const pulls = Array.from({ length: 50 }, () => newPull({}, repo));
  for (const pull of pulls) await agent.subscribe(requestFor(pull));
  const webhooks = Array.from(
    { length: comments },
    (_, index) => github.comment(pulls[index % pulls.length]!, `Note ${index}`)[0]!,
  );

  function delegate(): Promise<[answerMs: number, thoughtMs: number]> {
    const webhook = newDelegation(linear);
    const thought = nextActivity(linear, webhook.sessionId, 'thought');
    return Promise.all([timed(() => accepted(linear.deliver(webhook))), timed(() => thought)]);
  }

  const began = performance.now();
  const delegating: ReturnType<typeof delegate>[] = [];
  const answers = await pLimit(50).map(webhooks, (webhook, index) => {
    if (index % delegationEvery === delegationEvery / 2) delegating.push(delegate());
    return timed(() => accepted(github.deliver(webhook)));
  });
  const delegated = await Promise.all(delegating);
  while ((await db.query('SELECT FROM inbox_items WHERE notification_id IS NOT NULL')).rowCount! < comments)
    await setTimeout(100);

  const slowest = (name: string, samples: number[], atMost: number) => ({
    name: `In a burst: ${name}`,
    value: Math.max(...samples),
    unit: 'ms',
    goal: { atMost },
  });
  return [
    slowest('slowest 200 to GitHub', answers, 10_000),
    slowest(
      'slowest 200 to Linear',
      delegated.map(([answerMs]) => answerMs),
      5000,
    ),
    slowest(
      'slowest thought',
      delegated.map(([, thoughtMs]) => thoughtMs),
      10_000,
    ),
    { name: 'In a burst: all 1,000 in the inbox', value: (performance.now() - began) / 1000, unit: 's' },
  ];
};
