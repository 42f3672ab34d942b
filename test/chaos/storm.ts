import { setTimeout } from 'node:timers/promises';
import { judge } from './checker.js';
import { noFindings, type Verdict } from './checker/verdict.js';
import type { Fault } from './faults.js';
import type { People } from './people.js';
import { deckOf, rolls } from './plan.js';

/** All that differs from production. The times are short, so that a run takes minutes. */
export const chaosSettings = {
  DOORSILL_LEASE_SECONDS: '15',
  DOORSILL_RECONCILE_MINUTES: '1',
  // Pushes and checks have no author, and a topic held for a person would look stuck.
  DOORSILL_AUTOMATIC_TURN_CAP: '1000000',
};

export interface Storm {
  seed: number;
  events: number;
  perSecond: number;
}

/** People do not wait for Doorsill: the pace holds whatever becomes of their webhooks. */
export async function playEvents({ seed, events, perSecond }: Storm, people: People): Promise<void> {
  const began = performance.now();
  for (const [index, roll] of rolls(seed, events).entries()) {
    await setTimeout(Math.max(0, began + (index * 1000) / perSecond - performance.now()));
    people.act(roll);
  }
  people.everyday.finish();
  await people.stage.courier.arrived();
}

/** Spread over the events, and free to overlap. Every kind comes once, in a shuffled order, before any comes again. */
export async function playFaults(
  { seed, events, perSecond }: Storm,
  count: number,
  faults: Record<string, Fault>,
  report: (line: string) => void,
): Promise<void> {
  const deal = deckOf(Object.keys(faults));
  const plan = rolls(seed + 1, count).map(async ([what, which, how], index) => {
    const name = deal(what);
    await setTimeout(((index + ((how * 100) % 1)) / count) * (events / perSecond) * 1000);
    report(`Fault ${index + 1} of ${count}: ${name}`);
    await faults[name]!(which, 1000 + how * 7000);
  });
  await Promise.all(plan);
}

/** Waits, and helps in no way, until nothing is lost or stuck, or patience ends. Time cannot mend other findings. */
export async function settle(
  people: People,
  patienceMs: number,
  { by = judge, onWait, giveUp }: { by?: typeof judge; onWait?: (open: string[]) => void; giveUp?: AbortSignal } = {},
): Promise<Verdict> {
  const end = performance.now() + patienceMs;
  for (let looks = 1; ; looks += 1) {
    const began = performance.now();
    const verdict = await people.evidence().then(by, (error: unknown) => ({ ...noFindings(), stuck: [String(error)] }));
    if (verdict.lost.length + verdict.stuck.length === 0 || performance.now() > end || giveUp?.aborted) return verdict;
    if (looks % 10 === 0) onWait?.(Object.values(verdict).flat());
    // A long run has much evidence, and reading it must leave the machine to Doorsill.
    await setTimeout(Math.min(1000 + 4 * (performance.now() - began), 30_000));
  }
}
