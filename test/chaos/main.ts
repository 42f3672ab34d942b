// Usage: npm run chaos [-- --help]
import { setTimeout } from 'node:timers/promises';
import { Deployment } from '../support/deployment.js';
import { startServices } from '../support/services.js';
import { judgeUnswept } from './checker.js';
import { isClean } from './checker/verdict.js';
import { startCluster } from './cluster.js';
import { keepEvidence } from './failure.js';
import { faultsOf } from './faults.js';
import { countLogged, listed, promptWaits } from './figures.js';
import { readOptions } from './options.js';
import { gatherPeople } from './people.js';
import { storySettings } from './stories/index.js';
import { chaosSettings, playEvents, playFaults, settle } from './storm.js';
import { holdSweeps } from './sweeps.js';

const options = readOptions();
const beganAt = Date.now();
const secondsSince = (time: number) => Math.round((Date.now() - time) / 1000);
const report = (line: string) => console.log(`${String(secondsSince(beganAt)).padStart(4)} s  ${line}`);
report(`Seed ${options.seed}: ${options.events} events and ${options.faults} faults, in process ${process.pid}`);

const services = await startServices(report);
const deployment = await Deployment.create(services, {
  ...chaosSettings,
  ...(options.storyEvery > 0 && storySettings),
  DOORSILL_LEASE_SECONDS: String(options.leaseSeconds),
});
const cluster = await startCluster(deployment);
const patienceMs = options.patienceSeconds * 1000;
const onWait = (open: string[]) => report(`Waiting: ${open.length} to go, such as: ${open[0]}`);
const impatience = new AbortController();
process.on('SIGUSR2', () => impatience.abort());
const waiting = { onWait, giveUp: impatience.signal };

async function run(): Promise<boolean> {
  const people = await gatherPeople(cluster, { ...options, isUnreliable: true, hasSweeps: options.sweeps });
  const letSweep = options.sweeps ? undefined : await holdSweeps(deployment);
  const sweepsAtFirst = countLogged(deployment, 'Sweep ended');
  report('People and agents are ready');
  const faults = { ...faultsOf(cluster, services.dataDir), ...people.stories?.faults };
  await Promise.all([playEvents(options, people), playFaults(options, options.faults, faults, report)]);
  const endedAt = Date.now();
  report('The events and the faults are over');

  const [figures, unswept] = [[] as string[], [] as string[]];
  if (letSweep) {
    unswept.push(...Object.values(await settle(people, patienceMs, { by: judgeUnswept, ...waiting })).flat());
    const { length } = (await people.evidence()).said.filter(({ isAccepted }) => isAccepted);
    const sweeps = countLogged(deployment, 'Sweep ended') - sweepsAtFirst;
    if (sweeps > 0) unswept.push(`${sweeps} sweeps ran, where there was to be none`);
    figures.push(`With ${sweeps} sweeps, ${length} texts were answered 200, and ${unswept.length} findings were left`);
    report(figures[0]!);
    await letSweep();
  }

  let verdict = await settle(people, patienceMs, waiting);
  figures.push(`${isClean(verdict) ? 'Settled' : 'Not settled'} after ${secondsSince(endedAt)} s`);
  if (isClean(verdict)) {
    report('Settled. One more sweep must change nothing.');
    await deployment.admin.reconcile();
    await setTimeout(3000);
    verdict = await settle(people, 0);
  }

  const findings = { ...verdict, crashed: cluster.crashes, ...(letSweep && { 'needed a sweep': unswept }) };
  for (const line of Object.values(findings).flatMap((lines) => lines.slice(0, 20))) report(line);
  const evidence = await people.evidence().catch(() => undefined);
  const { sessions = [], storedWrites = [], tries = [] } = evidence ?? {};
  const work = { sessions: sessions.length, turns: cluster.traffic.offers.size, writes: storedWrites.length };
  const lines = [
    `Seed ${options.seed}: ${options.events} events at ${options.perSecond} a second, and ${options.faults} faults`,
    listed(people.stage.courier.counts),
    listed({ ...work, 'forbidden tries': tries.length }),
    ...(people.stories ? [`Stories: ${listed(people.stories.told)}`] : []),
    ...(evidence ? promptWaits(evidence, cluster.traffic, beganAt) : []),
    `${countLogged(deployment, 'Task not found when completing')} workflow tasks timed out and were done again`,
    ...figures,
    listed(Object.fromEntries(Object.entries(findings).map(([name, { length }]) => [name, length]))),
  ];
  console.log(`\n${lines.join('\n')}`);
  if (!isClean(findings) || options.keepEvidence)
    report(`The evidence is in ${await keepEvidence(cluster, { findings, evidence })}`);
  return isClean(findings);
}

const interrupted = new Promise<false>((resolve) =>
  ['SIGINT', 'SIGTERM'].map((signal) => process.on(signal, () => resolve(false))),
);
try {
  process.exitCode = (await Promise.race([run(), interrupted])) ? 0 : 1;
} finally {
  await cluster.stop();
  await deployment.close();
  await services.stop();
}
process.exit();
