import { join } from 'node:path';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import type { Agent, Mind } from './agent.js';
import type { Cluster } from './cluster.js';

/** `doorsill run`, whose command asks this process what to do, since a Node process for each turn would take the machine. */
export async function startRunner(cluster: Cluster, agent: Agent, mind: Mind): Promise<void> {
  const { deployment, traffic } = cluster;
  const server = await listenOnLoopback(({ url = '' }, response) => {
    const ended = new AbortController();
    response.once('close', () => ended.abort());
    mind.take({ agent, turn: traffic.offers.get(url.slice(1))!.offered, signal: ended.signal }).then(
      ({ reply }) => response.end(reply),
      () => response.destroy(),
    );
  });
  const command = `cat > /dev/null; exec curl --silent --fail --noproxy '*' ${cluster.own(server).url}/$DOORSILL_TURN_ID`;
  const flags = [
    '--exec',
    command,
    '--no-history',
    '--concurrency',
    '24',
    '--state-dir',
    join(cluster.folder, 'state'),
  ];
  cluster.supervise('runner', () =>
    deployment.run(['run', ...flags], { DOORSILL_URL: deployment.url, DOORSILL_TOKEN: agent.token }),
  );
}
