import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ArtifactView } from '../../src/stand-ins/github/stand-in.js';
import type { Webhook } from '../../src/stand-ins/github/webhook.js';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import { githubSubjects, requestFor } from '../../test/support/forge-subjects.js';
import { longLease } from '../../test/support/turn-scenes.js';
import type { Figure } from '../figure.js';
import { beside, besideIdle, idly } from '../neighbour.js';
import type { Benchmark } from '../rig.js';
import { accepted, timeComment } from '../timings.js';
import { besideLogs, whileTemporalHangs } from './neighbours-api.js';

const commentCount = 2000;
const statusCount = 600;

async function watchedPull(deployment: Deployment): Promise<{ agent: TestAgent; pull: ArtifactView }> {
  const agent = await deployment.addAgent();
  const pull = githubSubjects(deployment.github).newPull();
  await agent.subscribe(requestFor(pull));
  return { agent, pull };
}

const send = ({ github }: Deployment, webhooks: Webhook[]) =>
  pLimit(50).map(webhooks, (webhook) => accepted(github.deliver(webhook)));

/** Resolves when the pull request's agent has finished turns with all of them. */
async function comments(deployment: Deployment): Promise<() => Promise<unknown>> {
  const { agent, pull } = await watchedPull(deployment);
  const webhooks = Array.from({ length: commentCount }, (_, index) => deployment.github.comment(pull, `Note ${index}`));
  async function work(): Promise<void> {
    for (let heard = 0; heard < commentCount;) {
      const turn = await agent.takeTurn(60);
      if (!turn) throw new Error(`Only ${heard} comments were heard.`);
      // As short as a real agent's turn ever is.
      await setTimeout(1000);
      await agent.completeTurn(turn.id);
      heard += turn.items.length;
    }
  }
  return () => Promise.all([send(deployment, webhooks.flat()), work()]);
}

/** Each status is set just before its webhook is sent, and the last one fails. Resolves when every delivery has ended. */
async function statuses(deployment: Deployment): Promise<() => Promise<number>> {
  const { github, temporal } = deployment;
  const { agent, pull } = await watchedPull(deployment);
  return async () => {
    const before = github.requests.length;
    const ids = await pLimit(50).map(Array(statusCount).keys(), async (index) => {
      const state = index === statusCount - 1 ? 'failure' : 'success';
      const [webhook] = github.setStatus(pull, { context: `job-${index}`, state });
      await accepted(github.deliver(webhook!));
      return webhook!.deliveryId;
    });
    for (const id of ids) await temporal.workflow.getHandle(id).result();
    const { state, checks } = (await agent.listSubscriptions())[0]!.current.checks!;
    if (state !== 'failure' || checks.length !== statusCount)
      throw new Error(`The verdict is ${state}, from ${checks.length} statuses.`);
    return github.requests.length - before;
  };
}

/** What each kind of careless neighbour costs the others, against the same figure with the machine idle. */
export const neighbours: Benchmark = async (rig) => {
  const deployment = await rig.idle(longLease);
  await (await deployment.start()).logged('Sweep ended');
  const { agent, pull } = await watchedPull(deployment);
  const comment = () => timeComment(deployment, agent, pull);
  const idle = await idly(comment);

  const ofStatuses = await beside(await statuses(deployment), comment);
  const figures: Figure[] = [
    { name: '600 statuses on one commit', value: ofStatuses.result, unit: 'requests', goal: { atMost: 99 } },
    ...besideIdle('Beside those: comment to turn', ofStatuses.samples, idle),
  ];
  const ofComments = await beside(await comments(deployment), comment);
  figures.push(
    ...besideIdle('Beside 2,000 comments on another pull request: comment to turn', ofComments.samples, idle),
    { name: 'All 2,000 heard', value: ofComments.seconds, unit: 's' },
  );
  return [...figures, ...(await besideLogs(deployment, agent)), ...(await whileTemporalHangs(deployment, rig))];
};
