import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../../src/platform/package-file.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { hostedRemote } from '../../test/support/gateway-scene.js';
import { installSandboxPrograms } from '../../test/support/apt.js';
import { type Figure, median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';
import { timeAttached } from '../timings.js';

/** A follow-up to the same agent behind two runners, of which one has the sandbox on. */
export const sandbox: Benchmark = async (rig) => {
  await installSandboxPrograms();
  const deployment = await rig.idle();
  const { linear, github, db } = deployment;
  github.setAppPermissions({ contents: 'write' });
  await (await deployment.start()).logged('Sweep ended');
  const folder = mkdtempSync(join(tmpdir(), 'doorsill-bench-'));
  const shop = hostedRemote(deployment, folder);
  const acp = `exec '${process.execPath}' '${packageFile('bench/reference/clock-agent.js')}'`;
  const exec = `'${process.execPath}' -p 'String(process.hrtime.bigint())'`;

  async function attach(settings: object) {
    const agent = await deployment.addAgent(undefined, { role: 'manager' });
    const config = join(folder, `${agent.handle}.yaml`);
    writeFileSync(config, JSON.stringify(settings));
    const env = { DOORSILL_URL: deployment.url, DOORSILL_TOKEN: agent.token, DOORSILL_DATA_DIR: join(folder, 'data') };
    const runner = deployment.run(['run', '--config', config], env);
    await runner.logged('Waiting for work');
    const issue = linear.createIssue();
    await recordOwner(db, { provider: 'linear', artifactId: issue.id }, agent.id);
    const delegation = linear.delegate(issue);
    await timeAttached(linear, delegation);
    return { runner, followUp: () => timeAttached(linear, linear.prompt(delegation.sessionId, 'And this?')) };
  }

  async function compare(name: string, settings: object, goal?: Figure['goal']): Promise<Figure> {
    const open = await attach(settings);
    const confined = await attach({ ...settings, sandbox: { read: [packageFile('.')] } });
    const samples = await interleave({ warmUp: 10, rounds: 60 }, { open: open.followUp, confined: confined.followUp });
    await Promise.all([open.runner.stop(), confined.runner.stop()]);
    const reference = { name: 'with no sandbox', value: median(samples.open) };
    return { name, value: median(samples.confined), unit: 'ms', reference, goal };
  }

  try {
    const repos = { [shop.name]: {} };
    return [
      await compare('Follow-up to a warm agent in the sandbox', { acp }, { atMost: 1.1 }),
      await compare('The same, with a repository', { acp, repos }, { atMost: 1.1 }),
      await compare('Follow-up to an `--exec` command in the sandbox', { exec }),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
};
