import { median } from '../figure.js';
import { populate, type Size, tenfold, usual } from '../populate.js';
import type { Benchmark, Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeComment, timeDelegation } from '../timings.js';

async function sampler(rig: Rig, size: Size) {
  const deployment = await rig.running();
  const { agent, pull } = await populate(deployment, size);
  return async () => ({
    ...(await timeDelegation(deployment, agent)),
    commentMs: await timeComment(deployment, agent, pull),
  });
}

export const scale: Benchmark = async (rig) => {
  const samples = await interleave(
    { warmUp: 10, rounds: 60 },
    { small: await sampler(rig, usual), large: await sampler(rig, tenfold) },
  );
  const names = { thoughtMs: 'webhook to thought', turnMs: 'delegation to turn', commentMs: 'comment to turn' };
  return (['thoughtMs', 'turnMs', 'commentMs'] as const).map((key) => ({
    name: `At ten times the size: ${names[key]}`,
    value: median(samples.large.map((sample) => sample[key])),
    unit: 'ms',
    reference: { name: 'at the usual size', value: median(samples.small.map((sample) => sample[key])) },
    goal: { atMost: 1.25 },
  }));
};
