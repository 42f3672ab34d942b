// Usage: npm run chaos [-- --seed N --events N --faults N --per-second N --lease-seconds N]
import { randomInt } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Command } from 'commander';
import { Deployment } from '../support/deployment.js';
import { startServices } from '../support/services.js';
import { isClean } from './checker.js';
import { startCluster } from './cluster.js';
import { courier } from './courier.js';
import { faultsOf } from './faults.js';
import { gatherPeople } from './people.js';
import { chaosSettings, playEvents, playFaults, settle, type Storm } from './storm.js';

const command = new Command('npm run chaos --');
const whole = (text: string) =>
  /^\d{1,9}$/.test(text) ? Number(text) : command.error(`"${text}" is not a whole number.`);
const storm = command
  .option(
    '--seed <number>',
    'decides the events and faults, though not how processes interleave',
    whole,
    randomInt(1e9),
  )
  .option('--events <count>', 'things that people do', whole, 5000)
  .option('--faults <count>', 'faults, besides those of the webhooks', whole, 100)
  .option('--per-second <count>', 'events a second', whole, 12)
  .option('--lease-seconds <count>', 'DOORSILL_LEASE_SECONDS', whole, Number(chaosSettings.DOORSILL_LEASE_SECONDS))
  .parse()
  .opts<Storm & { faults: number; leaseSeconds: number }>();

const began = performance.now();
const report = (line: string) =>
  console.log(`${((performance.now() - began) / 1000).toFixed(0).padStart(4)} s  ${line}`);
report(`Seed ${storm.seed}: ${storm.events} events and ${storm.faults} faults`);

const services = await startServices(report);
const deployment = await Deployment.create(services, {
  ...chaosSettings,
  DOORSILL_LEASE_SECONDS: String(storm.leaseSeconds),
});
const cluster = await startCluster(deployment);

async function run(): Promise<boolean> {
  const people = await gatherPeople(cluster);
  const post = courier(deployment, true);
  await Promise.all([
    playEvents(storm, people, post),
    playFaults(storm, storm.faults, faultsOf(cluster, services.dataDir), report),
  ]);
  report(
    `Sent ${Object.entries(post.counts)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ')}`,
  );

  let verdict = await settle(people, 6 * 60_000, (open) =>
    report(`Waiting: ${open.length} to go, such as: ${open[0]}`),
  );
  if (isClean(verdict)) {
    report('Settled. One more sweep must change nothing.');
    const sweeps = () =>
      deployment.programs.flatMap(({ log }) => log).filter(({ msg }) => msg === 'Sweep ended').length;
    for (const before = sweeps(); sweeps() === before;) await setTimeout(500);
    await setTimeout(3000);
    verdict = await settle(people, 0);
  }
  const evidence = await people.evidence().catch(() => undefined);
  const turns = cluster.exchanges.filter((exchange) => 'offered' in exchange).length;
  report(`${evidence?.sessions.length} sessions, ${turns} turns, ${evidence?.writes.stored.length} writes`);
  const findings = { ...verdict, crashed: cluster.crashes };
  for (const line of Object.values(findings).flatMap((lines) => lines.slice(0, 20))) report(line);
  report(
    Object.entries(findings)
      .map(([name, { length }]) => `${length} ${name}`)
      .join(', '),
  );
  if (isClean(findings)) return true;

  const folder = mkdtempSync(join(tmpdir(), 'doorsill-chaos-failure-'));
  writeFileSync(join(folder, 'evidence.json'), JSON.stringify({ findings, evidence }));
  writeFileSync(join(folder, 'processes.log'), deployment.programs.map(({ output }) => output).join(''));
  report(`The evidence and the logs are in ${folder}`);
  return false;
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
