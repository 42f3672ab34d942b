import { setTimeout } from 'node:timers/promises';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import type { Program } from '../../test/support/program.js';
import { type Figure, median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { newDelegation, nextActivity } from '../timings.js';

const load = { everyMs: 250, turnMs: 500, turnsAtOnce: 4 };
const rounds = 3;

/** Takes turns as a runner does, which repeats a call until the server is back. */
async function work(agent: TestAgent, signal: AbortSignal): Promise<void> {
  async function persist<Result>(call: () => Promise<Result>): Promise<Result | undefined> {
    while (!signal.aborted) {
      const outcome = await call().then(
        (result) => ({ result }),
        () => setTimeout(100),
      );
      if (outcome) return outcome.result;
    }
    return undefined;
  }
  while (!signal.aborted) {
    const turn = await persist(() => agent.takeTurn(1));
    if (turn) await setTimeout(load.turnMs).then(() => persist(() => agent.completeTurn(turn.id, 'Done.')));
  }
}

/** Delegates steadily, kills the process and starts it again at once. A turn is finished when Linear has its reply. */
async function timeRecovery(deployment: Deployment, victim: Program, restart: () => Promise<Program>) {
  const { linear } = deployment;
  const replies: { isAccepted: boolean; at: Promise<number> }[] = [];
  const delegating = setInterval(() => {
    const webhook = newDelegation(linear);
    const reply = { isAccepted: false, at: nextActivity(linear, webhook.sessionId, 'response').then(({ at }) => at) };
    replies.push(reply);
    linear.deliver(webhook).then(
      ({ status }) => (reply.isAccepted = status === 200),
      () => undefined,
    );
  }, load.everyMs);
  await setTimeout(4000);

  const killedAt = performance.now();
  await victim.stop('SIGKILL');
  const accepted = replies.filter(({ isAccepted }) => isAccepted);
  const next = await restart();
  const bootMs = performance.now() - killedAt;
  const lastAt = Math.max(...(await Promise.all(accepted.map(({ at }) => at))));
  clearInterval(delegating);
  // Webhooks that found no server come by a sweep.
  const times = await Promise.all(replies.map(({ at }) => at));
  // The dead process can have had a reply on its way.
  const firstAt = Math.min(...times.filter((at) => at > killedAt + 200));
  return { next, bootMs, firstMs: firstAt - killedAt, allMs: lastAt - killedAt };
}

async function killAgainAndAgain(deployment: Deployment, command: 'start' | 'worker'): Promise<Figure[]> {
  if (command === 'worker') await deployment.start('serve');
  let victim = await deployment.start(command);
  const settings = { DOORSILL_PORT: new URL(deployment.url).port };
  const [agent, stop] = [await deployment.addAgent(), new AbortController()];
  const working = Array.from({ length: load.turnsAtOnce }, () => work(agent, stop.signal));
  const samples: Awaited<ReturnType<typeof timeRecovery>>[] = [];
  for (let round = 0; round < rounds; round += 1) {
    samples.push(await timeRecovery(deployment, victim, () => deployment.start(command, settings)));
    victim = samples[round]!.next;
  }
  stop.abort();
  await Promise.all(working);
  await Promise.all(deployment.programs.map((program) => program.stop('SIGKILL')));

  const of = (key: 'bootMs' | 'firstMs' | 'allMs') => median(samples.map((sample) => sample[key]));
  const shared = { unit: 'ms', reference: { name: 'until it is ready again', value: of('bootMs') } };
  return [
    {
      name: `From \`kill -9\` of \`${command}\` to a finished turn`,
      value: of('firstMs'),
      ...shared,
      goal: { atMost: 2 },
    },
    { name: 'The same, until all that it had accepted is answered', value: of('allMs'), ...shared },
  ];
}

export const recovery: Benchmark = async (rig) => [
  ...(await killAgainAndAgain(await rig.idle(), 'worker')),
  ...(await killAgainAndAgain(await rig.idle(), 'start')),
];
