import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Deployment } from '../../test/support/deployment.js';
import { median } from '../figure.js';
import { withOrdinaryActivities } from '../reference/builds.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';
import { accepted, newDelegation } from '../timings.js';

const delegations = 100;
const atOnce = 16;

/** A delegation counts when Linear has its link, which comes after the thought and the inbox item. */
async function rateOf({ linear }: Deployment): Promise<number> {
  const linked = new Map<string, () => void>();
  linear.events.removeAllListeners().on('externalUrl', (sessionId) => linked.get(sessionId)?.());
  const webhooks = Array.from({ length: delegations }, () => newDelegation(linear));
  await setTimeout(2000);
  const began = performance.now();
  await pLimit(atOnce).map(webhooks, (webhook) =>
    Promise.all([
      new Promise<void>((resolve) => linked.set(webhook.sessionId, resolve)),
      accepted(linear.deliver(webhook)),
    ]),
  );
  return delegations / ((performance.now() - began) / 1000);
}

export const throughput: Benchmark = async (rig) => {
  const [ours, ordinary] = [await rig.running(), await rig.running(withOrdinaryActivities())];
  await Promise.all([ours.addAgent(), ordinary.addAgent()]);
  const rates = await interleave(
    { warmUp: 1, rounds: 3 },
    { ours: () => rateOf(ours), ordinary: () => rateOf(ordinary) },
  );
  const reference = { name: 'ordinary activities, no eager start', value: median(rates.ordinary) };
  return [
    { name: 'Delegations, sustained', value: median(rates.ours), unit: 'a second', reference, goal: { atLeast: 2.5 } },
  ];
};
