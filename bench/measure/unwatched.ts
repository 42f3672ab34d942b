import autocannon from 'autocannon';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { median } from '../figure.js';
import { startProbot } from '../reference/servers.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';

/** The same signed comment, which mentions a person, again and again, while another repository is watched. */
export const unwatched: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { github } = deployment;
  const { newPull } = githubSubjects(github);
  await (await deployment.addAgent()).subscribe(requestFor(newPull()));
  const signed = github.sign(github.comment(newPull(), 'Nobody hears this, @bob.')[0]!);

  async function rateAt(url: string): Promise<number> {
    const result = await autocannon({ url, method: 'POST', connections: 50, duration: 4, ...signed });
    if (result.non2xx + result.errors > 0) throw new Error(`${url} did not answer every webhook with 200.`);
    return result['2xx'] / result.duration;
  }

  const probotUrl = await startProbot(deployment);
  const endpoint = `${deployment.url}/webhooks/github`;
  await deployment.start('start', { GITHUB_TRIGGERS: 'mentions,label' });
  const withTriggers = `${deployment.url}/webhooks/github`;
  const rates = await interleave(
    { warmUp: 1, rounds: 5 },
    { ours: () => rateAt(endpoint), triggers: () => rateAt(withTriggers), probot: () => rateAt(probotUrl) },
  );
  const reference = { name: 'Probot, empty handler', value: median(rates.probot) };
  return [
    {
      name: 'Unwatched GitHub webhooks',
      value: median(rates.ours),
      unit: 'a second',
      reference,
      goal: { atLeast: 0.75 },
    },
    {
      name: 'The same, with triggers on',
      value: median(rates.triggers),
      unit: 'a second',
      reference: { name: 'with them off', value: median(rates.ours) },
      goal: { atLeast: 0.9 },
    },
  ];
};
