import { setTimeout } from 'node:timers/promises';
import { isRunning, pidOf } from '../../src/local/process-identity.js';
import { recordedProcess, type ServerName } from '../../src/local/server-process.js';
import type { GitHubFault } from '../../src/stand-ins/github/stand-in.js';
import type { LinearFault } from '../../src/stand-ins/linear/stand-in.js';
import type { Cluster, Member } from './cluster.js';
import { pick } from './plan.js';

/** Resolves when it is over. `which` is from 0 to 1. */
export type Fault = (which: number, lastsMs: number) => Promise<unknown>;

/** By name. `dataDir` is that of the Postgres and Temporal which this run started. */
export function faultsOf(cluster: Cluster, dataDir: string): Record<string, Fault> {
  const { db, github, linear } = cluster.deployment;

  async function kill(member: Member): Promise<void> {
    await cluster.program(member).stop('SIGKILL');
  }

  async function killServer(name: ServerName): Promise<void> {
    for (; ; await setTimeout(100)) {
      const identity = await recordedProcess(dataDir, name);
      if (identity && isRunning(identity)) return void process.kill(pidOf(identity), 'SIGKILL');
    }
  }

  async function pause(which: number, lastsMs: number): Promise<void> {
    const { child } = cluster.program(pick(cluster.members(), which));
    child.kill('SIGSTOP');
    // At times past a lease, and past Postgres's patience with an open transaction.
    await setTimeout(lastsMs * 2.5);
    child.kill('SIGCONT');
  }

  async function cut(condition: string): Promise<void> {
    const query = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND application_name = 'doorsill' AND ${condition}`;
    while (!(await db.query(query).catch(() => false))) await setTimeout(250);
  }

  const atLinear =
    (kind: LinearFault['kind']): Fault =>
    async (_which, lastsMs) => {
      linear.fail({ kind, resetInMs: lastsMs });
      await setTimeout(lastsMs).then(linear.heal);
    };
  const atGitHub =
    (...kinds: GitHubFault['kind'][]): Fault =>
    async (which, lastsMs) => {
      github.fail({ kind: pick(kinds, which), seconds: Math.ceil(lastsMs / 1000) });
      await setTimeout(lastsMs).then(github.heal);
    };

  return {
    'kill -9 serve': (which) => kill(pick(['serve 1', 'serve 2'], which)),
    'kill -9 worker': (which) => kill(pick(['worker 1', 'worker 2'], which)),
    'kill -9 runner': () => kill('runner'),
    'kill -9 Postgres': () => killServer('Postgres'),
    'kill -9 Temporal': () => killServer('Temporal'),
    'pause a process': pause,
    'cut all Postgres connections': () => cut('true'),
    'cut the listening connections': () => cut(`query LIKE 'LISTEN%'`),
    'Linear 503': atLinear('unavailable'),
    'Linear 401': async () => linear.revokeTokens(),
    'Linear rate limit': atLinear('rate-limit'),
    'Linear hangs': atLinear('hang'),
    'Linear fails after a write': atLinear('fail-after-write'),
    'GitHub 502': atGitHub('unavailable', 'cut'),
    'GitHub 401': async (which, lastsMs) =>
      which < 0.5 ? github.revokeTokens() : atGitHub('unauthorized')(0, lastsMs),
    'GitHub rate limit': atGitHub('rate-limit', 'secondary-limit'),
    'GitHub hangs': atGitHub('hang'),
    'GitHub fails after a write': atGitHub('fail-after-write'),
  };
}
