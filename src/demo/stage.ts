import { join } from 'node:path';
import type { Logger } from 'pino';
import { DoorsillClient } from '../client/index.js';
import { ensureLocalAdminToken } from '../local/access.js';
import { claimPorts } from '../local/port-claim.js';
import { createLog } from '../platform/log.js';
import { packageFile } from '../platform/package-file.js';
import { type Environment, loadConfig } from '../platform/settings/config.js';
import { openSecret } from '../platform/settings/secrets.js';
import type { Teardown } from '../platform/teardown.js';
import { runAgent } from '../runner/index.js';
import type { RepoOptions } from '../runner/options.js';
import { startGitHubStandIn } from '../stand-ins/github/stand-in.js';
import { startLinearStandIn } from '../stand-ins/linear/stand-in.js';
import { type Running, startAllInOne } from '../wiring/all-in-one.js';
import { Background } from './background.js';
import { type CiRun, runCi } from './ci.js';
import { workEnvironment } from './environment.js';
import { type HostedRepository, hostRepository } from './hosted-repository.js';
import { connectProviders, type Providers } from './providers.js';
import type { Scratch } from './scratch.js';
import { githubSettings, linearSettings, signInSettings } from './stand-in-settings.js';

/** All that the story is played on. It goes on working by itself, whoever acts in the stand-ins. */
export interface Stage extends Providers {
  url: string;
  /** Signs the visitor in to the web app, as an admin. */
  link: string;
  temporalUiUrl: string | undefined;
  admin: DoorsillClient;
  /** The API as the Manager sees it. */
  manager: DoorsillClient;
  repository: HostedRepository;
  ciRuns: CiRun[];
  /** Rejects if a part stops by itself. */
  failed: Promise<never>;
}

export async function setStage(
  { directory, logFile }: Scratch,
  environment: Environment,
  teardown: Teardown,
  report: (line: string) => void,
): Promise<Stage> {
  const log = createLog('info', logFile);
  const [linear, github] = await Promise.all([startLinearStandIn(), startGitHubStandIn()]);
  teardown.add(() => Promise.all([linear.close(), github.close()]));
  const repository = await hostRepository(github, directory, workEnvironment(environment, directory, 'bob'));

  const settings = {
    ...environment,
    ...linearSettings(linear),
    ...signInSettings(linear),
    ...githubSettings(github),
    LINEAR_EPIC_LABEL: 'Epic',
  };
  const { url, link, temporalUiUrl, ended, admin } = await startDoorsill(settings, directory, log, teardown, report);
  const background = new Background(teardown);
  background.watch('The worker', ended);
  const providers = connectProviders({ linear, github }, url, log);
  const ciRuns: CiRun[] = [];
  background.run('CI', (signal) => runCi(providers, repository, (run) => ciRuns.push(run), signal));

  async function attach(handle: string, repo?: RepoOptions): Promise<DoorsillClient> {
    const { token } = await admin.addAgent({ handle });
    const options = {
      url,
      token,
      repos: repo && [repo],
      directory,
      agent: { acp: 'exec "$DEMO_NODE" "$DEMO_AGENT"' },
      environment: {
        ...workEnvironment(environment, directory, handle),
        DEMO_NODE: process.execPath,
        DEMO_AGENT: packageFile('dist/demo/agent/main.js'),
      },
      stateDir: join(directory, 'runner'),
      log: log.child({ runner: handle }),
    };
    background.run(`The runner of @${handle}`, (signal) => runAgent(options, signal));
    return new DoorsillClient(url, token);
  }

  await attach('supervisor');
  const manager = await attach('storefront', { path: repository.clone, name: repository.name });
  return { ...providers, url, link, temporalUiUrl, admin, manager, repository, ciRuns, failed: background.failed };
}

async function startDoorsill(
  settings: Environment,
  dataDir: string,
  log: Logger,
  teardown: Teardown,
  report: (line: string) => void,
): Promise<Running & { admin: DoorsillClient }> {
  // Links need the port before the server has it. It is never the usual one, which a real Doorsill may want.
  const claim = await claimPorts({ http: 0 }, { avoid: true });
  teardown.add(async () => claim.release());
  // In the data directory, where the visitor's CLI finds it too.
  const adminToken = await openSecret(await ensureLocalAdminToken(dataDir), report).read();
  const config = loadConfig({
    ...settings,
    DOORSILL_DATA_DIR: dataDir,
    DOORSILL_PORT: String(claim.ports.http),
    DOORSILL_PUBLIC_URL: `http://127.0.0.1:${claim.ports.http}`,
  });
  const running = await startAllInOne(config, log, teardown, report);
  return { ...running, admin: new DoorsillClient(running.url, adminToken) };
}
