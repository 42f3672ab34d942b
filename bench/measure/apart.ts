import { type Figure, median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';
import { contender } from './latency.js';

const rounds = 100;

/** `serve` and `worker` as two processes, as in production. No workflow then starts eagerly. */
export const apart: Benchmark = async (rig) => {
  const deployment = await rig.idle();
  await deployment.start('serve');
  await (await deployment.start('worker')).logged('Sweep ended');
  const [two, one] = [await contender(deployment), await contender(await rig.running())];
  const samples = await interleave(
    { warmUp: 20, rounds },
    { comment: two.comment, turn: two.turn, commentInOne: one.comment, turnInOne: one.turn },
  );
  const figure = (name: string, ours: number[], inOne: number[]): Figure => ({
    name: `\`serve\` and \`worker\` apart: ${name}`,
    value: median(ours.slice(-rounds)),
    unit: 'ms',
    reference: { name: '`start`', value: median(inOne.slice(-rounds)) },
  });
  return [
    figure('webhook to thought', two.thoughts, one.thoughts),
    figure('delegation to turn', samples.turn, samples.turnInOne),
    figure('comment to turn', samples.comment, samples.commentInOne),
  ];
};
