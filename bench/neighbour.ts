// Times one thing again and again: with the machine idle, and beside a load.
import { type Figure, median, percentile } from './figure.js';
import { interleave } from './rounds.js';

type Sampler = () => Promise<number>;

export async function idly(sample: Sampler): Promise<number> {
  return median((await interleave({ warmUp: 10, rounds: 20 }, { sample })).sample);
}

/** Samples for as long as the load lasts. */
export async function beside<Result>(load: () => Promise<Result>, sample: Sampler) {
  const began = performance.now();
  const samples: number[] = [];
  let isOver = false;
  async function keepSampling(): Promise<void> {
    for (let more = true; more; more = !isOver) samples.push(await sample());
  }
  const [result] = await Promise.all([load().finally(() => (isOver = true)), keepSampling()]);
  return { result, samples, seconds: (performance.now() - began) / 1000 };
}

/** A slow spell gives few samples, so the median alone would hide it. */
export function besideIdle(name: string, samples: number[], idleMs: number): Figure[] {
  const against = { unit: 'ms', reference: { name: 'idle', value: idleMs } };
  return [
    { name, value: median(samples), ...against, goal: { atMost: 5 } },
    { name: 'The same, p95', value: percentile(samples, 0.95), ...against, goal: { atMost: 5 } },
    { name: 'The same, at worst', value: Math.max(...samples), ...against },
  ];
}
