import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { Deployment } from '../test/support/deployment.js';
import type { Program, Settings } from '../test/support/program.js';
import type { Services } from '../test/support/services.js';
import type { Figure } from './figure.js';

export type Benchmark = (rig: Rig) => Promise<Figure[]>;

/** Gives one benchmark its deployments, and stops them when it ends. */
export class Rig {
  readonly #deployments: Deployment[] = [];

  constructor(readonly services: Services & { dataDir: string }) {}

  /** With no process running. No sweep comes after the one at boot. */
  async idle(settings: Settings = {}): Promise<Deployment> {
    const deployment = await Deployment.create(this.services, { DOORSILL_RECONCILE_MINUTES: '10080', ...settings });
    this.#deployments.push(deployment);
    return deployment;
  }

  /** `doorsill start`, of this build or of a reference build. */
  async running(main?: string): Promise<Deployment> {
    const deployment = await this.idle();
    if (main) deployment.main = main;
    await (await deployment.start()).logged('Sweep ended');
    return deployment;
  }

  async close(): Promise<void> {
    await Promise.all(this.#deployments.map((deployment) => deployment.close()));
  }
}

export function residentMegabytes({ child }: Program): number {
  return (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], { encoding: 'utf8' })) * 1024) / 1e6;
}

export async function peakDuring(program: Program, work: Promise<unknown>): Promise<number> {
  const samples = [];
  const ended = work.then(() => true);
  do samples.push(residentMegabytes(program));
  while (!(await Promise.race([ended, setTimeout(100)])));
  return Math.max(...samples);
}
