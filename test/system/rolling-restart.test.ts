import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../chaos/cluster.js';
import { courier } from '../chaos/courier.js';
import { gatherPeople } from '../chaos/people.js';
import { chaosSettings, playEvents, settle } from '../chaos/storm.js';
import { ownDeployment } from '../support/use-deployment.js';

test(
  'two servers and two workers, restarted one at a time under load, lose and repeat nothing',
  { timeout: 240_000 },
  async () => {
    const deployment = await ownDeployment(chaosSettings);
    const cluster = await startCluster(deployment);
    onTestFinished(() => cluster.stop());
    const people = await gatherPeople(cluster);
    const post = courier(deployment, false);

    const exits = [];
    for (const [seed, member] of (['serve 1', 'worker 1', 'serve 2', 'worker 2'] as const).entries()) {
      await playEvents({ seed, events: 5, perSecond: 20 }, people, post);
      const load = playEvents({ seed: seed + 10, events: 12, perSecond: 5 }, people, post);
      exits.push(await cluster.program(member).stop());
      await new Promise(setImmediate);
      await Promise.all([load, cluster.untilReady(member)]);
    }

    expect(exits).toEqual([0, 0, 0, 0]);
    expect(await settle(people, 150_000)).toEqual({ lost: [], repeated: [], stuck: [], strayed: [] });
  },
);
