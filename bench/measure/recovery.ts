import { setTimeout } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { ApiError } from '../../src/client/http.js';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import type { Program } from '../../test/support/program.js';
import { type Figure, median } from '../figure.js';
import type { Benchmark } from '../rig.js';
import { newDelegation, nextActivity } from '../timings.js';

const load = { everyMs: 250, turnMs: 500, turnsAtOnce: 4, mostUnanswered: 20 };
const rounds = 3;

/** Takes turns as a runner does, which repeats a call until the server is back. */
async function work(agent: TestAgent, signal: AbortSignal): Promise<void> {
  async function persist<Result>(call: () => Promise<Result>): Promise<Result | undefined> {
    while (!signal.aborted) {
      try {
        return await call();
      } catch (error) {
        if (error instanceof ApiError && error.status < 500 && error.status !== 429) break;
        await setTimeout(100);
      }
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
  const accepted: Promise<number>[] = [];
  const repliedAt: number[] = [];
  let unanswered = 0;
  async function delegate(): Promise<void> {
    if (unanswered >= load.mostUnanswered) return;
    const webhook = newDelegation(linear);
    const reply = nextActivity(linear, webhook.sessionId, 'response').then(({ at }) => at);
    unanswered += 1;
    // One that finds no server is left to a sweep, which adds to the load.
    const answer = await linear.deliver(webhook).catch(() => undefined);
    if (answer?.status === 200) {
      accepted.push(reply);
      repliedAt.push(await reply);
    }
    unanswered -= 1;
  }
  const allAnswered = () =>
    pTimeout(Promise.all(accepted), { milliseconds: 90_000, message: 'Some delegations were never answered.' });
  const delegating = setInterval(() => void delegate(), load.everyMs).unref();
  // Until the load is steady, with work at every stage.
  while (repliedAt.length < 8) await setTimeout(50);

  const killedAt = performance.now();
  await victim.stop('SIGKILL');
  const underWay = allAnswered();
  const next = await restart();
  const bootMs = performance.now() - killedAt;
  const lastAt = Math.max(...(await underWay));
  clearInterval(delegating);
  await allAnswered();
  // The dead process can have had a reply on its way.
  const firstAt = Math.min(...repliedAt.filter((at) => at > killedAt + 200));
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
