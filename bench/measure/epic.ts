import { setTimeout } from 'node:timers/promises';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import type { Benchmark } from '../rig.js';

const hourlyLimit = 5000;

/** Linear's requests for a whole epic, counted by the stand-in, which sends every webhook. */
export const epic: Benchmark = async (rig) => {
  const deployment = await rig.idle({ LINEAR_EPIC_LABEL: 'Epic', DOORSILL_EPIC_CONCURRENCY: '10' });
  await (await deployment.start()).logged('Sweep ended');
  const { linear, admin } = deployment;
  linear.events.on('webhooks', (webhooks) => webhooks.forEach((webhook) => void linear.deliver(webhook)));
  const working = new AbortController();
  const worked = finishEachIssue(deployment, await deployment.addAgent(), working.signal);

  async function requestsUntil(size: number, isOver: (epic) => boolean): Promise<number> {
    const parent = linear.createIssue({ labels: ['Epic'] });
    const children = Array.from({ length: size }, () => linear.createIssue({ parent }));
    // Rows of ten, each blocked by two of the row above.
    for (const [index, child] of children.entries())
      for (const blocker of index < 10 ? [] : [index - 10, index - 10 - (index % 10) + ((index + 1) % 10)])
        linear.relate(children[blocker]!, 'blocks', child);
    const before = linear.requests.length;
    await linear.deliver(linear.delegate(parent));
    while (!(await admin.getEpic(parent.id).then(isOver, () => false))) await setTimeout(250);
    return untilQuiet(deployment).then((count) => count - before);
  }
  const hasEnded = ({ state }) => state === 'ended';
  const [small, large] = [await requestsUntil(20, hasEnded), await requestsUntil(200, hasEnded)];

  const given = hourlyLimit / 5 + 300;
  linear.setBudget({ requests: given });
  const used = await requestsUntil(200, ({ trouble }) => trouble?.includes('rate limit'));
  const other = linear.delegate(linear.createIssue());
  await linear.deliver(other);
  await untilQuiet(deployment);
  if (linear.session(other.sessionId).activities.length === 0) throw new Error('A delegation was not acknowledged.');
  working.abort();
  await worked;

  return [
    { name: 'An epic of 200 sub-issues', value: large, unit: 'requests', goal: { atMost: hourlyLimit * 0.8 } },
    {
      name: 'The same, for each sub-issue',
      value: large / 200,
      unit: 'requests',
      reference: { name: 'in an epic of 20', value: small / 20 },
      goal: { atMost: 1.1 },
    },
    {
      name: "What an epic leaves of Linear's limit, once it runs short",
      value: ((given - used) / hourlyLimit) * 100,
      unit: '%',
      goal: { atLeast: 18 },
    },
  ];
};

async function finishEachIssue({ linear }: Deployment, agent: TestAgent, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const turn = await agent.takeTurn(1);
    if (!turn) continue;
    const issue = linear.issues().find(({ identifier }) => identifier === turn.topic.name)!;
    // Doorsill marks it as started, which would undo a Done in the same instant.
    for (let tries = 0; issue.state.name === 'Todo' && tries < 500; tries++) await setTimeout(20);
    await agent.completeTurn(turn.id, 'Done.');
    await linear.deliver(linear.updateIssue(issue, { state: 'Done' }));
  }
}

/** The number of requests, once there has been none for five seconds. */
async function untilQuiet({ linear }: Deployment): Promise<number> {
  for (let count = -1; count !== linear.requests.length; await setTimeout(5000)) count = linear.requests.length;
  return linear.requests.length;
}
