import fc from 'fast-check';

/** Three numbers from 0 to 1: what happens, to what, and how. */
export type Roll = [number, number, number];

export function rolls(seed: number, count: number): Roll[] {
  const share = fc.nat(999_999).map((number) => number / 1_000_000);
  return fc.sample(fc.tuple(share, share, share), { seed, numRuns: count, unbiased: true });
}

export const pick = <Value>(values: readonly Value[], share: number): Value =>
  values[Math.floor(share * values.length)]!;

/** Each call gives the next number from 0 to 1. */
export type Dice = () => number;

/** Picks no race, and no mishap for a webhook. */
export const calm: Dice = () => 0.99;

/** As many numbers as a story needs, all decided by one roll. */
export function diceOf([first, second]: Roll): Dice {
  const numbers = rolls(Math.floor(first * 1e6) + Math.floor(second * 1e3) * 1e6, 40).flat();
  let thrown = 0;
  return () => numbers[thrown++ % numbers.length]!;
}

/** Deals every card once, in a shuffled order, before any comes again. */
export function deckOf<Card>(cards: readonly Card[]): (share: number) => Card {
  let left: Card[] = [];
  return (share) => {
    if (left.length === 0) left = [...cards];
    return left.splice(Math.floor(share * left.length), 1)[0]!;
  };
}
