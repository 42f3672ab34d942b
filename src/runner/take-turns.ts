import { addAbortListener } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { ApiError, type RunnerAbout, type Turn } from '../client/index.js';
import { messageOf } from './runner-error.js';
import { Scope } from './scope.js';
import { type Working, workTurn } from './work-turn.js';

/** Under the minute after which many proxies close a quiet connection. */
const longPollSeconds = 45;
const mostAtOnce = 4;
const leavingMs = 15_000;

type Taking = Omit<Working, 'leaving' | 'onWake'> & { runner: RunnerAbout & { id: string } };

/** Leases a turn whenever there is room for one, until `running` aborts and the turns in hand have gone back. */
export async function takeTurns(taking: Taking, concurrency: number): Promise<void> {
  const { running } = taking;
  const inHand = new Map<Promise<void>, string>();
  const leaving = new Scope();
  addAbortListener(running.signal, () =>
    leaving.abortAfter(leavingMs, new Error('The runner could not wait for Doorsill any longer.')),
  );

  function hold(work: Promise<void>, topicId: string): void {
    inHand.set(work, topicId);
    void work.finally(() => inHand.delete(work));
  }
  const working: Working = {
    ...taking,
    leaving: leaving.signal,
    // This does not wait for room: the agent is at work already.
    onWake(turn) {
      const earlier = [...inHand].flatMap(([work, topicId]) => (topicId === turn.topic.id ? [work] : []));
      hold(
        Promise.all(earlier).then(() => goOn(working, turn)),
        turn.topic.id,
      );
    },
  };

  async function take(waitSeconds: number): Promise<boolean> {
    const turn = await nextTurn(taking, waitSeconds).catch((error: unknown) => running.abort(error));
    if (turn) hold(workTurn(working, turn), turn.topic.id);
    return Boolean(turn);
  }

  // A busy server can take a second over each lease. So while every request brings a turn, more are made at once.
  for (let atOnce = 0; !running.signal.aborted;) {
    const count = Math.min(atOnce, concurrency - inHand.size);
    const came = await Promise.all(
      count === 0 ? [take(longPollSeconds)] : Array.from({ length: count }, () => take(0)),
    );
    atOnce = came.includes(false) ? 0 : Math.min(count * 2 || 1, mostAtOnce);
    while (inHand.size >= concurrency) await Promise.race(inHand.keys());
  }
  await leaving.run(() => Promise.all(inHand.keys()));
  // One try: without it, other runners only wait a little longer.
  await taking.link.tryOnce((api, signal) => api.leave(taking.runner.id, signal));
}

/** Gets a turn for work that an agent began by itself, or else ends the agent: it may not work unwatched. */
async function goOn(working: Working, { id, topic, leaseSeconds }: Turn): Promise<void> {
  const { link, log, conversations, running } = working;
  // Another turn has taken the work in.
  if (!conversations.isAwake(topic.id)) return;
  let cause = 'The topic cannot have a turn now. The agent will be asked about that work when it can.';
  const next = await new Scope(running.signal)
    .abortAfter(leaseSeconds * 1000, new Error('Doorsill did not answer in time.'))
    .run((asking) => link.persist(asking, (api, signal) => api.continueTurn(id, signal)))
    .catch((error: unknown) => void (cause = messageOf(error)));
  if (next) return workTurn(working, { ...next, isContinuation: true });
  if (!conversations.isAwake(topic.id)) return;
  log.warn({ topic: topic.name, cause }, 'The agent began work between turns, and got no turn for it');
  conversations.reap(topic.id);
}

async function nextTurn({ link, log, running, runner }: Taking, waitSeconds: number): Promise<Turn | undefined> {
  try {
    return await link.persist(
      running.signal,
      (api, signal) => api.takeTurn(waitSeconds, signal, runner),
      waitSeconds + 15,
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // The token was an agent's at the start, so this is a tunnel or proxy that has lost the server.
    log.warn({ status: error.status, cause: error.message }, 'The request for work was refused; trying again');
    return setTimeout(5000, undefined, { signal: running.signal });
  }
}
