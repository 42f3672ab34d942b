import { setTimeout } from 'node:timers/promises';
import { pruneBatch } from '../../src/operations/prune.js';
import { type Database, openDatabase } from '../../src/platform/postgres/database.js';
import { launchChromium } from '../../test/support/chromium.js';
import { startReceiver } from '../../test/support/receiver.js';
import { addHistory } from '../age/history.js';
import { recordPages } from '../age/pages.js';
import { send } from '../age/probe.js';
import { mustGrow, probes, routesWithNoProbe } from '../age/probes.js';
import { ageSettings, type Scene, setScene } from '../age/scene.js';
import { type Figure, isMet, median, tableRow } from '../figure.js';
import type { Benchmark, Rig } from '../rig.js';
import { interleave } from '../rounds.js';
import { accepted, newDelegation } from '../timings.js';

const topicsPerDay = 20_000 / 730;

type Aged = Scene & { days: number; pool: Database };

async function aged(rig: Rig, receiverUrl: string, topics: number): Promise<Aged> {
  const deployment = await rig.idle(ageSettings);
  await (await deployment.start()).logged('Sweep ended');
  const scene = await setScene(deployment, receiverUrl);
  await addHistory(scene, { from: 1, to: topics, topicsPerDay, exchanges: 3 });
  return { ...scene, days: topics / topicsPerDay, pool: openDatabase(deployment.settings.DATABASE_URL!, () => {}) };
}

async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The oldest day that is left, on a connection such as a worker has. */
async function pruneDay(scene: Aged): Promise<void> {
  scene.days -= 1;
  while (await pruneBatch(scene.pool, new Date(Date.now() - scene.days * 86_400_000), 2000));
}

/** The slowest of the delegations that come, one after another, while an agent with a sixth of the past is removed. */
async function delegateDuringRemoval({ deployment: { admin, linear, temporal }, owners }: Aged) {
  const removal = elapsed(() => admin.removeAgent(owners.pop()!.handle));
  const delegations = [];
  do {
    const webhook = newDelegation(linear);
    const delivered = () => temporal.workflow.getHandle(webhook.deliveryId).result();
    delegations.push(await elapsed(() => accepted(linear.deliver(webhook)).then(delivered)));
  } while (!(await Promise.race([removal, setTimeout(0)])));
  return { removalMs: await removal, delegations };
}

export const age: Benchmark = async (rig) => {
  const missing = routesWithNoProbe();
  if (missing.length > 0) throw new Error(`Add a probe in bench/age for ${missing.join(', ')}.`);
  const receiver = await startReceiver();
  const browser = await launchChromium();
  try {
    const [young, old] = await Promise.all([aged(rig, receiver.url, 2000), aged(rig, receiver.url, 20_000)]);
    await old.deployment.db.query('CHECKPOINT');

    function figure(name: string, samples: Record<'young' | 'old', number[]>, grows = mustGrow.includes(name)): Figure {
      const reference = { name: 'at a tenth of the age', value: median(samples.young) };
      const made = {
        name,
        value: median(samples.old),
        unit: 'ms',
        reference,
        goal: grows ? undefined : { atMost: 1.5 },
      };
      console.error(tableRow(made));
      return made;
    }

    /** A few rounds settle most. One that seems to miss gets many more, and all of them count. */
    async function compare(name: string, rounds: number, sample: (scene: Aged) => Promise<number>): Promise<Figure> {
      const contenders = { young: () => sample(young), old: () => sample(old) };
      const samples = await interleave({ warmUp: 1, rounds }, contenders);
      if (!mustGrow.includes(name) && median(samples.old) > 1.3 * median(samples.young)) {
        const more = await interleave({ warmUp: 0, rounds: 3 * rounds }, contenders);
        for (const side of ['young', 'old'] as const) samples[side].push(...more[side]);
      }
      return figure(name, samples);
    }

    const replays = new Map([
      [young, await recordPages(browser, young)],
      [old, await recordPages(browser, old)],
    ]);
    const [pages, requests]: [Figure[], Figure[]] = [[], []];
    for (const path of Object.keys(replays.get(old)!))
      pages.push(await compare(`the page ${path}`, 3, (scene) => elapsed(replays.get(scene)![path]!)));
    for (const [name, prepare] of Object.entries(probes)) {
      const sample = async (scene: Aged) => {
        const probe = await prepare(scene);
        return elapsed(() => send(scene, name, probe));
      };
      requests.push(await compare(name, name.startsWith('GET') ? 5 : 3, sample));
    }
    const pruning = await compare('pruning a day', 5, (scene) => elapsed(() => pruneDay(scene)));
    await Promise.all([young.pool.end(), old.pool.end()]);
    const removals = await interleave(
      { warmUp: 0, rounds: 3 },
      { young: () => delegateDuringRemoval(young), old: () => delegateDuringRemoval(old) },
    );
    const ofRemovals = (pick: (removal: (typeof removals.old)[number]) => number | number[]) => ({
      young: removals.young.flatMap(pick),
      old: removals.old.flatMap(pick),
    });

    const bound = requests.filter(({ goal }) => goal);
    const isTool = ({ name }: Figure) => name.startsWith('POST /tools/');
    return [
      worstOf(
        'routes',
        bound.filter((one) => !isTool(one)),
      ),
      worstOf('tools', bound.filter(isTool)),
      worstOf('pages', pages),
      ...[...pages, ...requests].filter((one) => !one.goal || !isMet(one) || one.name === 'POST /reconcile'),
      pruning,
      figure(
        'a delegation while an agent is removed',
        ofRemovals(({ delegations }) => delegations),
      ),
      figure(
        'the slowest such delegation',
        ofRemovals(({ delegations }) => Math.max(...delegations)),
        true,
      ),
      figure(
        'removing that agent',
        ofRemovals(({ removalMs }) => removalMs),
        true,
      ),
    ].map((one) => ({ ...one, name: `At ten times the age: ${one.name}` }));
  } finally {
    await Promise.all([browser.close(), receiver.close()]);
  }
};

function worstOf(kind: string, figures: Figure[]): Figure {
  const ratio = ({ value, reference }: Figure): number => value / reference!.value;
  const [worst] = figures.toSorted((a, b) => ratio(b) - ratio(a));
  return { ...worst!, name: `the worst of ${figures.length} uses of ${kind}, ${worst!.name}` };
}
