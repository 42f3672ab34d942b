import { setTimeout } from 'node:timers/promises';
import { releaseCommand, releaseCommits } from '../../test/releases/build.js';
import type { Deployment } from '../../test/support/deployment.js';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { type Figure, median, percentile } from '../figure.js';
import { startFloor } from '../reference/servers.js';
import { type Benchmark, residentMegabytes } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeComment, timeDelegation, timeFloor } from '../timings.js';

/** A Doorsill with one agent, which watches one pull request. */
export async function contender(deployment: Deployment) {
  const agent = await deployment.addAgent();
  const pull = githubSubjects(deployment.github).newPull();
  await agent.subscribe(requestFor(pull));
  const thoughts: number[] = [];
  return {
    deployment,
    thoughts,
    comment: () => timeComment(deployment, agent, pull),
    async turn(this: void) {
      const { thoughtMs, turnMs } = await timeDelegation(deployment, agent);
      thoughts.push(thoughtMs);
      return turnMs;
    },
  };
}

export const latency: Benchmark = async (rig) => {
  const release = releaseCommits[0]!;
  const released = await contender(await rig.running(await releaseCommand(release)));
  const { deployment, thoughts, comment, turn } = await contender(await rig.running());
  const [doorsill] = deployment.programs;
  const floorUrl = await startFloor(deployment);
  const fresh = residentMegabytes(doorsill!);

  const rounds = 200;
  const samples = await interleave(
    { warmUp: 20, rounds },
    {
      floor: () => timeFloor(deployment.linear, floorUrl),
      comment,
      turn,
      releasedComment: released.comment,
      releasedTurn: released.turn,
    },
  );
  const againstRelease = (name: string, ours: number[], theirs: number[]): Figure => ({
    name: `${name}, against a release`,
    value: median(ours),
    unit: 'ms',
    reference: { name: release, value: median(theirs) },
    goal: { atMost: 1.1 },
  });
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
    { name: 'Delegation to turn', value: median(samples.turn), unit: 'ms', reference: floor, goal: { atMost: 2.5 } },
    { name: 'Comment to turn', value: median(samples.comment), unit: 'ms', reference: floor, goal: { atMost: 2 } },
    againstRelease('Webhook to thought', thought, released.thoughts.slice(-rounds)),
    againstRelease('Delegation to turn', samples.turn, samples.releasedTurn),
    againstRelease('Comment to turn', samples.comment, samples.releasedComment),
    { name: 'Idle `start`, after boot', value: fresh, unit: 'MB', goal: { atMost: 300 } },
    {
      name: 'Idle `start`, 30 s after that work',
      value: residentMegabytes(doorsill!),
      unit: 'MB',
      goal: { atMost: 300 },
    },
  ];
};
