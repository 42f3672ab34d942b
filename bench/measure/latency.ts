import { setTimeout } from 'node:timers/promises';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { median, percentile } from '../figure.js';
import { startFloor } from '../reference/servers.js';
import { type Benchmark, residentMegabytes } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeComment, timeDelegation, timeFloor } from '../timings.js';

export const latency: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const [doorsill] = deployment.programs;
  const [agent, floorUrl] = await Promise.all([deployment.addAgent(), startFloor(deployment)]);
  const pull = githubSubjects(deployment.github).newPull();
  await agent.subscribe(requestFor(pull));
  const fresh = residentMegabytes(doorsill!);

  const thoughts: number[] = [];
  const rounds = 200;
  const samples = await interleave(
    { warmUp: 20, rounds },
    {
      floor: () => timeFloor(deployment.linear, floorUrl),
      comment: () => timeComment(deployment, agent, pull),
      async turn() {
        const { thoughtMs, turnMs } = await timeDelegation(deployment, agent);
        thoughts.push(thoughtMs);
        return turnMs;
      },
    },
  );
  const thought = thoughts.slice(-rounds);
  await setTimeout(30_000);

  const floor = { name: 'floor', value: median(samples.floor) };
  const floorP99 = { name: 'floor', value: percentile(samples.floor, 0.99) };
  return [
    { name: 'Webhook to thought, median', value: median(thought), unit: 'ms', reference: floor, goal: { atMost: 1.5 } },
    {
      name: 'Webhook to thought, p99',
      value: percentile(thought, 0.99),
      unit: 'ms',
      reference: floorP99,
      goal: { atMost: 3 },
    },
    { name: 'Delegation to turn', value: median(samples.turn), unit: 'ms', reference: floor },
    { name: 'Comment to turn', value: median(samples.comment), unit: 'ms', reference: floor, goal: { atMost: 3 } },
    { name: 'Idle `start`, after boot', value: fresh, unit: 'MB', goal: { atMost: 300 } },
    {
      name: 'Idle `start`, 30 s after that work',
      value: residentMegabytes(doorsill!),
      unit: 'MB',
      goal: { atMost: 300 },
    },
  ];
};
