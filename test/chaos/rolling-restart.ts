import { onTestFinished } from 'vitest';
import { ownDeployment } from '../support/use-deployment.js';
import { noFindings } from './checker/verdict.js';
import { type Member, startCluster } from './cluster.js';
import { gatherPeople } from './people.js';
import { chaosSettings, playEvents, settle } from './storm.js';

/** Restarts each member under load, as this build. They begin as the build `from`, if that is given. */
export async function rollingRestart(order: Member[], from?: { command: string; linearFields: string }) {
  const deployment = await ownDeployment(chaosSettings);
  deployment.main = from?.command;
  if (from) deployment.linear.extendSchema(from.linearFields);
  const cluster = await startCluster(deployment);
  onTestFinished(() => cluster.stop());
  const people = await gatherPeople(cluster, { isUnreliable: false, storyEvery: 0 });
  deployment.main = undefined;

  const exits = [];
  for (const [seed, member] of order.entries()) {
    await playEvents({ seed, events: 5, perSecond: 20 }, people);
    const load = playEvents({ seed: seed + 10, events: 12, perSecond: 5 }, people);
    exits.push(await cluster.program(member).stop());
    await new Promise(setImmediate);
    await Promise.all([load, cluster.untilReady(member)]);
  }
  return { exits, ...(await settle(people, 150_000)) };
}

export const unharmed = { exits: [0, 0, 0, 0], ...noFindings() };
