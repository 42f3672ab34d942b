import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Deployment } from '../support/deployment.js';
import type { Program } from '../support/program.js';
import { startBalancer } from './balancer.js';
import { Errands } from './errands.js';
import { Traffic } from './traffic.js';

const servants = ['serve 1', 'serve 2', 'worker 1', 'worker 2'] as const;
export type Member = (typeof servants)[number] | 'runner' | 'sandboxed runner';
export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Two servers behind a balancer, two workers, and any runners. Each is started again when it exits, as by systemd. */
export async function startCluster(deployment: Deployment) {
  const servers = new Map<string, string>();
  const [traffic, errands] = [new Traffic(), new Errands()];
  const balancer = await startBalancer(servers, (passed) => traffic.note(passed));
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorsill-chaos-')));
  const programs = new Map<Member, Program>();
  const ready = new Set<Member>();
  /** Processes that ended by themselves once they were up. */
  const crashes: string[] = [];
  const supervisors: Promise<void>[] = [];
  const closers = [balancer.close];

  async function keepRunning(member: Member, launch: () => Program): Promise<void> {
    while (!errands.signal.aborted) {
      const program = launch();
      programs.set(member, program);
      const isRunner = member.endsWith('runner');
      const line = isRunner ? { url: undefined } : await program.logged('Doorsill is ready').catch(() => undefined);
      if (typeof line?.url === 'string') servers.set(member, line.url);
      if (line) ready.add(member);
      const status = await program.exited;
      ready.delete(member);
      servers.delete(member);
      // A runner is meant to exit when its token has been rotated.
      const isMeant = status === 0 || status === 'SIGKILL' || program.stderr.includes('does not accept DOORSILL_TOKEN');
      if (line && !isMeant) crashes.push(`${member}: ${status}. ${program.stderr}`);
      await setTimeout(500);
    }
  }
  const supervise = (member: Member, launch: () => Program) => void supervisors.push(keepRunning(member, launch));

  async function untilReady(...wanted: Member[]): Promise<void> {
    while (!wanted.every((member) => ready.has(member))) await setTimeout(25);
  }

  for (const member of servants) supervise(member, () => deployment.run([member.split(' ')[0]!]));
  await untilReady(...servants);
  deployment.url = balancer.url;
  deployment.linear.webhookUrl = `${balancer.url}/webhooks`;
  deployment.github.webhookUrl = `${balancer.url}/webhooks/github`;

  return {
    deployment,
    traffic,
    errands,
    /** For scratch files. */
    folder,
    crashes,
    supervise,
    untilReady,
    members: () => [...programs.keys()],
    program: (member: Member) => programs.get(member)!,
    /** Has a server closed with the rest. */
    own<Server extends { close: () => Promise<void> }>(this: void, server: Server): Server {
      closers.push(server.close);
      return server;
    },
    async stop() {
      errands.end();
      await Promise.all([...programs.values()].map((program) => program.stop('SIGKILL')));
      await Promise.all([...supervisors, ...closers.map((close) => close())]);
      rmSync(folder, { recursive: true, maxRetries: 5 });
    },
  };
}
