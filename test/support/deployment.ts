import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import pg from 'pg';
import { DoorsillClient } from '../../src/client/index.js';
import { githubSettings, linearSettings } from '../../src/demo/stand-in-settings.js';
import { newToken } from '../../src/platform/token.js';
import { type GitHubStandIn, startGitHubStandIn } from '../../src/stand-ins/github/stand-in.js';
import { type LinearStandIn, startLinearStandIn } from '../../src/stand-ins/linear/stand-in.js';
import { doorsill, type Program, type Settings } from './program.js';
import { copyTemplate, createScratchDatabase } from './scratch-database.js';
import type { Services } from './services.js';

export const publicUrl = 'https://doorsill.example.com';

export type TestAgent = DoorsillClient & { id: string; handle: string; homeChannelId: string; token: string };

/** Real Doorsill processes with a database, a Temporal namespace and stand-ins of their own. */
export class Deployment {
  url = '';
  /** The command of another build, to run in place of this one. */
  main: string | undefined;
  readonly adminToken = newToken();
  readonly programs: Program[] = [];
  readonly agentTokens: string[] = [];
  readonly db: pg.Pool;

  private constructor(
    readonly settings: Settings,
    readonly temporal: Client,
    readonly linear: LinearStandIn,
    readonly github: GitHubStandIn,
  ) {
    this.settings.DOORSILL_ADMIN_TOKEN = this.adminToken;
    this.db = new pg.Pool({ connectionString: settings.DATABASE_URL, max: 4 }).on('error', () => {});
  }

  /** No process runs until `start`. Without a `template`, the database is empty. */
  static async create(
    { postgresUrl, temporalAddress }: Services,
    settings: Settings = {},
    template?: string,
  ): Promise<Deployment> {
    const [temporal, databaseUrl, linear, github] = await Promise.all([
      createNamespace(temporalAddress),
      template ? copyTemplate(postgresUrl, template) : createScratchDatabase(postgresUrl),
      startLinearStandIn(),
      startGitHubStandIn(),
    ]);
    const standard = {
      DOORSILL_PORT: '0',
      DOORSILL_PUBLIC_URL: publicUrl,
      // A Schedule fires by the wall clock, so the usual interval would put a sweep into some test every half hour.
      DOORSILL_RECONCILE_MINUTES: '10080',
      // Short enough to sit through, and high enough for a test that takes many turns.
      DOORSILL_RETRY_SECONDS: '1,2,4,8',
      DOORSILL_TURNS_PER_HOUR: '100000',
      GITHUB_WRITES_PER_HOUR: '100000',
      DATABASE_URL: databaseUrl,
      TEMPORAL_ADDRESS: temporalAddress,
      TEMPORAL_NAMESPACE: temporal.options.namespace,
      ...linearSettings(linear),
      ...githubSettings(github),
    };
    return new Deployment({ ...standard, ...settings }, temporal, linear, github);
  }

  /** Runs any command with this deployment's settings, and does not wait for it. */
  run(commandLine: string[], settings: Settings = {}): Program {
    const program = doorsill(commandLine, { ...this.settings, ...settings }, this.main);
    this.programs.push(program);
    return program;
  }

  /** Resolves when the process is ready. Webhooks and new clients then go to it, if it listens. */
  async start(command: 'start' | 'serve' | 'worker' = 'start', settings: Settings = {}): Promise<Program> {
    const program = this.run([command], settings);
    const { url } = await program.logged('Doorsill is ready');
    if (typeof url === 'string') {
      this.url = url;
      this.linear.webhookUrl = `${url}/webhooks`;
      this.github.webhookUrl = `${url}/webhooks/github`;
    }
    return program;
  }

  get admin(): DoorsillClient {
    return new DoorsillClient(this.url, this.adminToken);
  }

  async addAgent(
    handle = `agent-${randomUUID().slice(0, 8)}`,
    place: { role?: 'manager' | 'peer'; parent?: string } = {},
  ): Promise<TestAgent> {
    const agent = await this.admin.addAgent({ handle, ...place });
    this.agentTokens.push(agent.token);
    return Object.assign(new DoorsillClient(this.url, agent.token), agent);
  }

  /** The sum of a metric's series that have these labels. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    const response = await fetch(`${this.url}/metrics`, { headers: { Authorization: `Bearer ${this.adminToken}` } });
    if (!response.ok) throw new Error(`/metrics answered ${response.status}.`);
    const wanted = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
    return (await response.text())
      .split('\n')
      .filter((line) => line.split(/[{ ]/)[0] === name && wanted.every((label) => line.includes(label)))
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  async close(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
    await Promise.all([this.db.end(), this.linear.close(), this.github.close(), this.temporal.connection.close()]);
  }
}

async function createNamespace(address: string): Promise<Client> {
  const namespace = randomUUID();
  const connection = await Connection.connect({ address });
  await connection.workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs('1d') });
  const temporal = new Client({ connection, namespace });
  // The server's caches learn of a namespace a moment after it is registered.
  while (!(await temporal.workflow.count().catch(() => false))) await setTimeout(25);
  return temporal;
}
