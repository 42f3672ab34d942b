// The neighbours that come through the API.
import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ApiError } from '../../src/client/http.js';
import { pidOf } from '../../src/local/process-identity.js';
import { recordedProcess } from '../../src/local/server-process.js';
import { logLimits } from '../../src/turns/log-entry.js';
import type { Deployment, TestAgent } from '../../test/support/deployment.js';
import { nextTurn, turnScenes } from '../../test/support/turn-scenes.js';
import type { Figure } from '../figure.js';
import { beside, besideIdle, idly } from '../neighbour.js';
import { peakDuring, residentMegabytes, type Rig } from '../rig.js';
import { timed, timeDelegation } from '../timings.js';

const loadMs = 8000;

/** A fast machine can reach a caller's requests for the minute, and a careless caller goes on regardless. */
function unlessLimited(error: unknown): void {
  if (!(error instanceof ApiError && error.status === 429)) throw error;
}

/** Keeps that many calls in flight. */
function looping(atOnce: number, call: (index: number) => Promise<unknown>): () => Promise<unknown> {
  return () => {
    const end = performance.now() + loadMs;
    async function loop(index: number): Promise<void> {
      while (performance.now() < end) await call(index).catch(unlessLimited);
    }
    return Promise.all(Array.from({ length: atOnce }, (_, index) => loop(index)));
  };
}

/** A new agent, with a delegation waiting for it. */
async function agentWithWork(deployment: Deployment): Promise<TestAgent> {
  const agent = await deployment.addAgent();
  await turnScenes(deployment).delegate('Work.', agent);
  return agent;
}

export async function besideLogs(deployment: Deployment, supervisor: TestAgent): Promise<Figure[]> {
  const toTurn = async () => (await timeDelegation(deployment, supervisor)).turnMs;
  const toThought = async () => (await timeDelegation(deployment, supervisor)).thoughtMs;
  const [idleTurn, idleThought] = [await idly(toTurn), await idly(toThought)];
  const careless = await agentWithWork(deployment);
  const { id } = await nextTurn(careless);
  const append = (call: number, count: number, text: string) =>
    careless.appendToLog(
      id,
      Array.from({ length: count }, (_, index) => ({ key: `${call}/${index}`, kind: 'output', text })),
    );

  const appends = await beside(
    looping(64, (call) => append(call, 50, randomBytes(500).toString('hex'))),
    toTurn,
  );
  const caller = await deployment.addAgent();
  const calls = await beside(
    looping(64, () => caller.useTool('list_subscriptions', {})),
    toTurn,
  );

  const longest = randomBytes(logLimits.characters / 2).toString('hex');
  for (let call = 100; call < 110; call++) await append(call, 50, longest);
  if ((await deployment.admin.readLog(id)).at(-1)?.key !== 'full') throw new Error('The log was not capped.');
  const server = deployment.programs[0]!;
  const before = residentMegabytes(server);
  const reading = beside(
    looping(1, () => deployment.admin.readLog(id)),
    toThought,
  );
  const peak = await peakDuring(server, reading);
  await careless.completeTurn(id);
  return [
    ...besideIdle('Beside 64 appends to a log at once: delegation to turn', appends.samples, idleTurn),
    ...besideIdle('Beside 64 tool calls at once: delegation to turn', calls.samples, idleTurn),
    ...besideIdle('Beside reads of a full log: webhook to thought', (await reading).samples, idleThought),
    { name: 'What those reads add to the server, at its peak', value: Math.max(peak - before, 0), unit: 'MB' },
  ];
}

/** Each of the agents has work, so each poll needs Temporal to begin a turn. */
export async function whileTemporalHangs(deployment: Deployment, { services }: Rig): Promise<Figure[]> {
  const agents = await pLimit(4).map(Array(45), () => agentWithWork(deployment));
  const working = await agentWithWork(deployment);
  const { id } = await nextTurn(working);
  const heartbeat = () => timed(() => working.heartbeat(id));
  const page = () => timed(() => deployment.admin.listTopics());
  const [idleHeartbeat, idlePage] = [await idly(heartbeat), await idly(page)];

  const pid = pidOf((await recordedProcess(services.dataDir, 'Temporal'))!);
  const thaw = () => process.kill(pid, 'SIGCONT');
  process.once('exit', thaw).kill(pid, 'SIGSTOP');
  try {
    const leaving = AbortSignal.timeout(loadMs);
    const polls = looping(agents.length, (index) => agents[index]!.takeTurn(30, leaving).catch(() => setTimeout(100)));
    const { samples, result } = await beside(() => beside(polls, page), heartbeat);
    return [
      ...besideIdle('While Temporal hangs and 45 agents poll: a heartbeat', samples, idleHeartbeat),
      ...besideIdle('Meanwhile: the list of topics', result.samples, idlePage),
    ];
  } finally {
    process.off('exit', thaw);
    thaw();
  }
}
