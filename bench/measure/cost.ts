import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { serverFile } from '../../src/local/server-process.js';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import type { Figure } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { timeComment, timeDelegation } from '../timings.js';

const events = 30;

/** What one event costs, from its webhook to the end of a turn that holds nothing else. */
export const cost: Benchmark = async (rig) => {
  const deployment = await rig.idle();
  const { db, temporal, github } = deployment;
  await db.query(
    `ALTER DATABASE ${new URL(deployment.settings.DATABASE_URL!).pathname.slice(1)} SET log_statement = 'all'`,
  );
  await (await deployment.start()).logged('Sweep ended');
  const agent = await deployment.addAgent();
  const pull = githubSubjects(github).newPull();
  await agent.subscribe(requestFor(pull));

  async function totals(): Promise<Record<string, number>> {
    // Temporal's lists lag.
    await setTimeout(3000);
    const runs = [];
    for await (const { raw } of temporal.workflow.list()) runs.push(Number(raw.stateTransitionCount));
    const log = readFileSync(serverFile(rig.services.dataDir, 'Postgres', 'log'), 'utf8');
    return {
      'workflow runs': runs.length,
      'state transitions': runs.reduce((sum, count) => sum + count, 0),
      queries: log.match(/LOG: +(statement|execute)/g)!.length,
      "ms of Doorsill's processor time": (await deployment.metric('process_cpu_seconds_total')) * 1000,
    };
  }

  const figures: Figure[] = [];
  const kinds = {
    'A delegation': { queries: 45, play: () => timeDelegation(deployment, agent) },
    'A comment': { queries: 30, play: () => timeComment(deployment, agent, pull) },
  };
  for (const [name, { queries, play }] of Object.entries(kinds)) {
    for (let count = 0; count < 10; count += 1) await play();
    const before = await totals();
    for (let count = 0; count < events; count += 1) await play();
    for (const [unit, total] of Object.entries(await totals()))
      figures.push({
        name,
        unit,
        value: (total - before[unit]!) / events,
        goal: unit === 'queries' ? { atMost: queries } : undefined,
      });
  }
  return figures;
};
