import { setTimeout } from 'node:timers/promises';
import type { Deployment } from '../../test/support/deployment.js';
import { median } from '../figure.js';
import { withDefaultTimeouts } from '../reference/builds.js';
import type { Benchmark, Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { accepted, newDelegation } from '../timings.js';

/** With this many, both workers are all but sure to hold one. */
const inFlight = 8;

/** From killing one of two workers in the middle of delegations, until Linear has every link. */
async function timeRecovery(deployment: Deployment): Promise<number> {
  const { linear } = deployment;
  const victim = await deployment.start('worker');
  await setTimeout(2000);
  const webhooks = Array.from({ length: inFlight }, () => newDelegation(linear));
  const before = linear.requests.length;
  linear.fail({ kind: 'hang', operation: 'agentActivityCreate' });
  await Promise.all(webhooks.map((webhook) => accepted(linear.deliver(webhook))));
  while (linear.requests.slice(before).filter(({ status }) => status === 0).length < inFlight) await setTimeout(2);

  const began = performance.now();
  await victim.stop('SIGKILL');
  linear.heal();
  while (webhooks.some(({ sessionId }) => linear.session(sessionId).externalUrls.length === 0)) await setTimeout(5);
  return performance.now() - began;
}

async function split(rig: Rig, main?: string): Promise<Deployment> {
  const deployment = await rig.idle();
  if (main) deployment.main = main;
  await deployment.start('serve');
  await deployment.start('worker');
  await deployment.addAgent();
  return deployment;
}

export const recovery: Benchmark = async (rig) => {
  const [ours, defaults] = [await split(rig), await split(rig, withDefaultTimeouts())];
  const times = await interleave(
    { warmUp: 0, rounds: 3 },
    { ours: () => timeRecovery(ours), defaults: () => timeRecovery(defaults) },
  );
  const reference = { name: "Temporal's default timeouts", value: median(times.defaults) };
  return [
    { name: 'Back at work after `kill -9`', value: median(times.ours), unit: 'ms', reference, goal: { atMost: 1 / 3 } },
  ];
};
