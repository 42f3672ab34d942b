import { median } from '../figure.js';
import { populate, tenfold } from '../populate.js';
import { type Benchmark, residentMegabytes } from '../rig.js';
import { timeComment, timeDelegation } from '../timings.js';

const minutes = 10;

/** A worker's memory at ten times the usual size, under delegations and comments that never pause. */
export const soak: Benchmark = async (rig) => {
  const deployment = await rig.idle();
  await deployment.start('serve');
  const worker = await deployment.start('worker');
  await worker.logged('Sweep ended');
  const { agent, pull } = await populate(deployment, tenfold);

  const byMinute = Array.from({ length: minutes }, (): number[] => []);
  const began = performance.now();
  for (let minute = 0; minute < minutes; minute = Math.floor((performance.now() - began) / 60_000)) {
    await timeDelegation(deployment, agent);
    await timeComment(deployment, agent, pull);
    byMinute[minute]!.push(residentMegabytes(worker));
  }

  const reference = { name: 'minutes 3 and 4', value: median(byMinute.slice(2, 4).flat()) };
  return [
    { name: 'Soak: events', value: byMinute.flat().length * 2, unit: '' },
    { name: "Soak: the worker's peak", value: Math.max(...byMinute.flat()), unit: 'MB', goal: { atMost: 400 } },
    {
      name: 'Soak: the worker in the last two minutes',
      value: median(byMinute.slice(-2).flat()),
      unit: 'MB',
      reference,
      goal: { atMost: 1.1 },
    },
  ];
};
