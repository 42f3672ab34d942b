import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { packageFile } from '../../src/platform/package-file.js';
import { recordOwner } from '../../src/subscriptions/ownership.js';
import { median } from '../figure.js';
import { type Benchmark, residentMegabytes } from '../rig.js';
import { interleave } from '../rounds.js';
import { accepted, rest, timeAttached, timeDelegation, timePrompt } from '../timings.js';

/**
 * A follow-up in Linear, to an agent that polls the API itself, and to a warm ACP agent behind `doorsill run`, both
 * between its turns and during one.
 */
export const runner: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { linear, db, url } = deployment;
  const direct = await deployment.addAgent();
  const attached = await deployment.addAgent();
  const stateDir = mkdtempSync(join(tmpdir(), 'doorsill-bench-'));
  const program = deployment.run(
    ['run', '--acp', `exec '${process.execPath}' '${packageFile('bench/reference/clock-agent.js')}'`],
    { DOORSILL_URL: url, DOORSILL_TOKEN: attached.token, DOORSILL_DATA_DIR: stateDir },
  );

  async function timeSteer(sessionId: string, topicId: string): Promise<number> {
    await accepted(linear.deliver(linear.prompt(sessionId, 'Hold for a steer.')));
    while (!(await attached.getTopic(topicId)).working) await rest();
    await rest();
    return timeAttached(linear, linear.prompt(sessionId, 'And this?'));
  }

  const { sessionId } = await timeDelegation(deployment, direct);
  const issue = linear.createIssue();
  await recordOwner(db, { provider: 'linear', artifactId: issue.id }, attached.id);
  const delegation = linear.delegate(issue);
  await timeAttached(linear, delegation);
  const [topic] = await attached.listTopics();

  const samples = await interleave(
    { warmUp: 10, rounds: 60 },
    {
      direct: async () => (await timePrompt(deployment, direct, linear.prompt(sessionId, 'And this?'))).turnMs,
      attached: () => timeAttached(linear, linear.prompt(delegation.sessionId, 'And this?')),
      steered: () => timeSteer(delegation.sessionId, topic!.id),
    },
  );
  await setTimeout(10_000);
  const idle = residentMegabytes(program);
  await program.stop();
  rmSync(stateDir, { recursive: true });

  const reference = { name: 'with no runner', value: median(samples.direct) };
  return [
    {
      name: 'Follow-up to a warm ACP agent',
      value: median(samples.attached),
      unit: 'ms',
      reference,
      goal: { atMost: 1.5 },
    },
    {
      name: 'Steer to an ACP agent in mid-turn',
      value: median(samples.steered),
      unit: 'ms',
      reference: { name: 'as a new turn', value: median(samples.attached) },
      goal: { atMost: 2 },
    },
    { name: 'Idle runner, without its agent', value: idle, unit: 'MB', goal: { atMost: 120 } },
  ];
};
