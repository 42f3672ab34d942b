import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Deployment } from '../support/deployment.js';
import type { Program } from '../support/program.js';
import { startAgent } from './agent.js';
import { startBalancer } from './balancer.js';

export const members = ['serve 1', 'serve 2', 'worker 1', 'worker 2', 'runner'] as const;
export type Member = (typeof members)[number];
export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Two servers behind a balancer, two workers and a runner. Each is started again when it exits, as by systemd. */
export async function startCluster(deployment: Deployment) {
  const servers = new Map<string, string>();
  const balancer = await startBalancer(servers);
  const programs = new Map<Member, Program>();
  const ready = new Set<Member>();
  /** Processes that ended by themselves once they were up. */
  const crashes: string[] = [];
  const supervisors: Promise<void>[] = [];
  let isStopping = false;

  async function supervise(member: Member, launch: () => Program): Promise<void> {
    while (!isStopping) {
      const program = launch();
      programs.set(member, program);
      const line =
        member === 'runner' ? { url: undefined } : await program.logged('Doorsill is ready').catch(() => undefined);
      if (typeof line?.url === 'string') servers.set(member, line.url);
      if (line) ready.add(member);
      const status = await program.exited;
      ready.delete(member);
      servers.delete(member);
      if (line && status !== 0 && status !== 'SIGKILL') crashes.push(`${member}: ${status}. ${program.stderr}`);
      await setTimeout(500);
    }
  }

  async function untilReady(...wanted: Member[]): Promise<void> {
    while (!wanted.every((member) => ready.has(member))) await setTimeout(25);
  }

  const servants = members.filter((member) => member !== 'runner');
  supervisors.push(...servants.map((member) => supervise(member, () => deployment.run([member.split(' ')[0]!]))));
  await untilReady(...servants);
  deployment.url = balancer.url;
  deployment.linear.webhookUrl = `${balancer.url}/webhooks`;
  deployment.github.webhookUrl = `${balancer.url}/webhooks/github`;

  const client = await deployment.addAgent('lead');
  const agent = await startAgent(client, balancer.exchanges);
  const stateDir = mkdtempSync(join(tmpdir(), 'doorsill-chaos-'));
  const flags = ['run', '--exec', agent.command, '--no-history', '--concurrency', '24', '--state-dir', stateDir];
  const settings = { DOORSILL_URL: balancer.url, DOORSILL_TOKEN: client.token };
  supervisors.push(supervise('runner', () => deployment.run(flags, settings)));

  return {
    deployment,
    client,
    exchanges: balancer.exchanges,
    confirmedWrites: agent.confirmedWrites,
    crashes,
    untilReady,
    program: (member: Member) => programs.get(member)!,
    async stop() {
      isStopping = true;
      await Promise.all([...programs.values()].map((program) => program.stop('SIGKILL')));
      await Promise.all([...supervisors, balancer.close(), agent.close()]);
      rmSync(stateDir, { recursive: true });
    },
  };
}
