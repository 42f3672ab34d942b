import { setTimeout } from 'node:timers/promises';
import { isClean, judge, type Verdict } from './checker.js';
import type { Courier } from './courier.js';
import type { Fault } from './faults.js';
import type { People } from './people.js';
import { rolls } from './plan.js';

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
export async function playEvents({ seed, events, perSecond }: Storm, people: People, courier: Courier): Promise<void> {
  const began = performance.now();
  for (const [index, roll] of rolls(seed, events).entries()) {
    await setTimeout(Math.max(0, began + (index * 1000) / perSecond - performance.now()));
    people.act(roll).forEach((webhook, place) => courier.send(webhook, (roll[2] + place * 0.37) % 1));
  }
  for (const webhook of people.finish()) courier.send(webhook);
  await courier.arrived();
}

/** Spread over the events, and free to overlap. Every kind comes once, in a shuffled order, before any comes again. */
export async function playFaults(
  { seed, events, perSecond }: Storm,
  count: number,
  faults: Record<string, Fault>,
  report: (line: string) => void,
): Promise<void> {
  let deck: string[] = [];
  const plan = rolls(seed + 1, count).map(async ([what, which, how], index) => {
    if (deck.length === 0) deck = Object.keys(faults);
    const [name = ''] = deck.splice(Math.floor(what * deck.length), 1);
    await setTimeout(((index + ((how * 100) % 1)) / count) * (events / perSecond) * 1000);
    report(`Fault ${index + 1} of ${count}: ${name}`);
    await faults[name]!(which, 1000 + how * 7000);
  });
  await Promise.all(plan);
}

/** Waits, and helps in no way, until the verdict is clean or patience ends. */
export async function settle(people: People, patienceMs: number, onWait?: (open: string[]) => void): Promise<Verdict> {
  const end = performance.now() + patienceMs;
  for (let looks = 1; ; looks += 1) {
    const verdict = await people
      .evidence()
      .then(judge, (error: unknown) => ({ lost: [], repeated: [], stuck: [String(error)], strayed: [] }));
    if (isClean(verdict) || performance.now() > end) return verdict;
    if (looks % 20 === 0) onWait?.(Object.values(verdict).flat());
    await setTimeout(1000);
  }
}
