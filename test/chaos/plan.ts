import fc from 'fast-check';

/** Three numbers from 0 to 1: what happens, to what, and how. */
export type Roll = [number, number, number];

export function rolls(seed: number, count: number): Roll[] {
  const share = fc.nat(999_999).map((number) => number / 1_000_000);
  return fc.sample(fc.tuple(share, share, share), { seed, numRuns: count, unbiased: true });
}

export const pick = <Value>(values: readonly Value[], share: number): Value =>
  values[Math.floor(share * values.length)]!;
