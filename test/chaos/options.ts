import { randomInt } from 'node:crypto';
import { Command } from 'commander';
import { chaosSettings, type Storm } from './storm.js';

export interface Options extends Storm {
  faults: number;
  storyEvery: number;
  sweeps: boolean;
  keepEvidence?: boolean;
  leaseSeconds: number;
  patienceSeconds: number;
}

export function readOptions(): Options {
  const command = new Command('npm run chaos --');
  const whole = (text: string) =>
    /^\d{1,9}$/.test(text) ? Number(text) : command.error(`"${text}" is not a whole number.`);
  const positive = (text: string) => whole(text) || command.error('--per-second must be at least 1.');
  return command
    .option('--seed <number>', 'decides the events and faults, though not their interleaving', whole, randomInt(1e9))
    .option('--events <count>', 'things that people do', whole, 10_000)
    .option('--faults <count>', 'faults, besides those of the webhooks', whole, 200)
    .option('--per-second <count>', 'events a second', positive, 12)
    .option('--story-every <count>', 'every so many events, one begins a story; with 0, none does', whole, 16)
    .option('--no-sweeps', 'have no sweep until all that was answered 200 has arrived')
    .option('--keep-evidence', 'save the logs and tables of a run that passes too')
    .option('--lease-seconds <count>', 'DOORSILL_LEASE_SECONDS', whole, Number(chaosSettings.DOORSILL_LEASE_SECONDS))
    .option('--patience-seconds <count>', 'how long Doorsill may take to settle after the last event', whole, 900)
    .parse()
    .opts<Options>();
}
