import autocannon from 'autocannon';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { eventMix } from '../event-mix.js';
import { median } from '../figure.js';
import { startProbot } from '../reference/servers.js';
import type { Benchmark } from '../rig.js';
import { interleave } from '../rounds.js';

const connections = 50;

/** GitHub's published webhooks, from 1,000 repositories that nobody watches, while another is watched. */
export const unwatched: Benchmark = async (rig) => {
  const deployment = await rig.running();
  const { github } = deployment;
  await (await deployment.addAgent()).subscribe(requestFor(githubSubjects(github).newPull()));
  const mix = eventMix({ repositories: 1000, webhooks: 2000, secret: github.credentials.webhookSecret });

  async function rateAt(url: string): Promise<number> {
    let opened = 0;
    const result = await autocannon({
      url,
      connections,
      duration: 4,
      // Each connection has its own part of the mix, built once, so that sending it costs little.
      setupClient(client: { setRequests(requests: object[]): void }) {
        const part = opened++;
        const own = mix.filter((_webhook, index) => index % connections === part);
        client.setRequests(own.map((webhook) => ({ ...webhook, method: 'POST', path: new URL(url).pathname })));
      },
    });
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
  if ((await deployment.metric('doorsill_webhooks_accepted_total')) > 0) throw new Error('Some were not dropped.');
  const reference = { name: 'Probot, empty handler', value: median(rates.probot) };
  return [
    { name: 'Unwatched GitHub webhooks', value: median(rates.ours), unit: 'a second', reference, goal: { atLeast: 1 } },
    {
      name: 'The same, with triggers on',
      value: median(rates.triggers),
      unit: 'a second',
      reference: { name: 'with them off', value: median(rates.ours) },
      goal: { atLeast: 0.9 },
    },
  ];
};
